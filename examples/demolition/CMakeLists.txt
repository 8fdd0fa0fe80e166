# A project of its own: copy this folder to start one. It uses an installed Talus if it finds one, and otherwise builds
# the one in TALUS_REPOSITORY.
cmake_minimum_required(VERSION 3.25)
project(Demolition LANGUAGES CXX)

set(TALUS_REPOSITORY "" CACHE STRING "The git URL of Talus")
include(FetchContent)
FetchContent_Declare(Talus GIT_REPOSITORY "${TALUS_REPOSITORY}" GIT_TAG main FIND_PACKAGE_ARGS COMPONENTS host)
FetchContent_MakeAvailable(Talus)

add_executable(demolition main.cpp)
target_link_libraries(demolition PRIVATE Talus::host)

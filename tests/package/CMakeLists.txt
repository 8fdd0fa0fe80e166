# A project outside Talus's own build, which check.cmake builds against the installed package.
cmake_minimum_required(VERSION 3.25)
project(Outside LANGUAGES CXX)

add_subdirectory(../../examples/demolition demolition)

find_package(Talus REQUIRED)
if(Talus_client_FOUND)
  add_executable(wrecker ../../examples/wrecker/main.cpp ../../examples/wrecker/cab.cpp ../../examples/wrecker/round.cpp)
  set_target_properties(wrecker PROPERTIES UNITY_BUILD ON)
  target_link_libraries(wrecker PRIVATE Talus::client)
endif()

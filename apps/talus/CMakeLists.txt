find_package(CLI11 REQUIRED)

# Everything but the command line is a library, so that tests can reach it.
file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.cpp")
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(talus_sandbox STATIC ${sources})
talus_configure(talus_sandbox)
target_include_directories(talus_sandbox INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(talus_sandbox PUBLIC Talus::client Talus::audio)
if(TARGET Talus::editor)
  target_link_libraries(talus_sandbox PRIVATE Talus::editor)
  target_compile_definitions(talus_sandbox PUBLIC TALUS_HAS_EDITOR)
endif()

add_executable(talus main.cpp)
talus_configure(talus)
target_link_libraries(talus PRIVATE talus_sandbox CLI11::CLI11)
target_compile_definitions(talus PRIVATE TALUS_VERSION="${PROJECT_VERSION}")
# Optimising CLI11 takes longer than compiling the rest of the program, and gains nothing.
target_compile_options(talus PRIVATE -O0 -U_FORTIFY_SOURCE)

if(TALUS_TESTS)
  talus_tests(sandbox talus_sandbox nlohmann_json::nlohmann_json)
  if(TARGET test_sandbox)
    add_dependencies(test_sandbox talus)
    target_compile_definitions(test_sandbox PRIVATE TALUS_PROGRAM="$<TARGET_FILE:talus>")
  endif()
endif()

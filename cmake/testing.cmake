find_package(GTest REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
include(GoogleTest)

# talus_tests(FOLDER libs...)
# Makes the program test_FOLDER from tests/FOLDER/. Suites whose names start with "Slow" run under `./dev test --all`.
function(talus_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/${folder}/*.cpp")
  if(NOT sources)
    return()
  endif()
  add_executable(test_${folder} ${sources})
  talus_configure(test_${folder})
  # Test code is not what is hot, and optimising it fully doubles the time to build it.
  target_compile_options(test_${folder} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
  target_include_directories(test_${folder} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_compile_definitions(test_${folder} PRIVATE "TALUS_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
  target_link_libraries(test_${folder} PRIVATE ${ARGN} GTest::gtest GTest::gtest_main "${RAPIDCHECK_LIBRARY}")
  set_target_properties(test_${folder} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  gtest_discover_tests(test_${folder} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 TEST_PREFIX "${folder}/"
    PROPERTIES TIMEOUT 600 ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

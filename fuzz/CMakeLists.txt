# Other compilers have no libFuzzer, and only check that the target compiles.
if(TALUS_FUZZ)
  add_executable(fuzz_read_model read_model.cpp)
  target_link_options(fuzz_read_model PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzz_read_model OBJECT read_model.cpp)
endif()
talus_configure(fuzz_read_model)
target_link_libraries(fuzz_read_model PRIVATE Talus::formats)

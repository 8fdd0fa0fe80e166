talus_module(platform PUBLIC Talus::core)

if(TALUS_BACK_END STREQUAL native)
  find_package(SDL3 REQUIRED CONFIG)
  target_link_libraries(talus_platform PRIVATE SDL3::SDL3)
endif()

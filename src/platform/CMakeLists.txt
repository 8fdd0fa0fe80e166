talus_module(platform PUBLIC Talus::core)

if(TALUS_BACK_END STREQUAL native)
  find_package(SDL3 REQUIRED CONFIG)
  talus_link(talus_platform PRIVATE SDL3::SDL3)
endif()

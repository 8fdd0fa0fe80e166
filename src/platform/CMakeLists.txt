find_package(SDL3 REQUIRED CONFIG)

talus_module(platform PUBLIC Talus::core PRIVATE SDL3::SDL3)

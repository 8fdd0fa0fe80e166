talus_module(world PUBLIC Talus::core PRIVATE hwy::hwy TEST Talus::gen)

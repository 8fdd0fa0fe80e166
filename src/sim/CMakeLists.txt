talus_module(sim PUBLIC Talus::physics TEST Talus::gen)

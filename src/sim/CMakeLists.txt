talus_module(sim PUBLIC Talus::physics Talus::elements TEST Talus::gen)

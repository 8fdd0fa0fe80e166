talus_module(sim PUBLIC Talus::physics Talus::elements Talus::figure TEST Talus::gen)

talus_module(gen PUBLIC Talus::world)

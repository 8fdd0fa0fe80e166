talus_module(physics PUBLIC Talus::world PRIVATE hwy::hwy)

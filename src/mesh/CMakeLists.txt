talus_module(mesh PUBLIC Talus::world PRIVATE hwy::hwy)

talus_module(physics PUBLIC Talus::world PRIVATE hwy::hwy)
talus_inline_vectors(talus_physics)

talus_module(physics PUBLIC Talus::world PRIVATE hwy::hwy)
# GCC's heuristics leave glm's small matrix products as calls, which costs the narrow phase a third of its time.
target_compile_definitions(talus_physics PRIVATE $<$<NOT:$<CONFIG:Debug>>:GLM_FORCE_INLINE>)

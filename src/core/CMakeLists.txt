find_package(libdeflate REQUIRED)
find_package(Taskflow REQUIRED)
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)

talus_module(core PUBLIC fmt::fmt PRIVATE Taskflow::Taskflow hwy::hwy libdeflate::libdeflate_shared Threads::Threads)
target_include_directories(talus_core SYSTEM PUBLIC "${GLM_INCLUDE_DIR}" PRIVATE "${TOMLPLUSPLUS_INCLUDE_DIR}")

file(GLOB materials CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/materials/*.toml")
talus_embed(talus_core material_files ${materials})

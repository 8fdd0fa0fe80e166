talus_module(formats PUBLIC Talus::world PRIVATE nlohmann_json::nlohmann_json TEST nlohmann_json::nlohmann_json)
target_include_directories(talus_formats SYSTEM PRIVATE "${TOMLPLUSPLUS_INCLUDE_DIR}")
talus_embed(talus_formats block_files "${PROJECT_SOURCE_DIR}/assets/blocks/blocks.toml")

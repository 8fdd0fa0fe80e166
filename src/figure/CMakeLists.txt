talus_module(figure PUBLIC Talus::core PRIVATE nlohmann_json::nlohmann_json)
talus_embed(talus_figure hero_files "${PROJECT_SOURCE_DIR}/assets/heroes/wardrobe.json")

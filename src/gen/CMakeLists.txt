talus_module(gen PUBLIC Talus::world PRIVATE hwy::hwy nlohmann_json::nlohmann_json)

file(GLOB levels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/levels/*.json")
talus_embed(talus_gen level_files ${levels})
talus_embed(talus_gen prop_files "${PROJECT_SOURCE_DIR}/assets/props.json")

if(TARGET test_gen)
  target_link_libraries(test_gen PRIVATE nlohmann_json::nlohmann_json)
endif()

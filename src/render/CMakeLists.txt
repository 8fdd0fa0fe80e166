talus_module(render PUBLIC Talus::gpu Talus::mesh Talus::gen Talus::figure)
talus_inline_vectors(talus_render)

file(GLOB shaders CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/shaders/*.wgsl")
talus_embed(talus_render shader_files ${shaders} "${CMAKE_CURRENT_SOURCE_DIR}/layouts.hpp")
set_source_files_properties(shaders.cpp PROPERTIES
  COMPILE_DEFINITIONS "TALUS_SHADER_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}/shaders\"")

find_path(TASKFLOW_INCLUDE_DIR taskflow/taskflow.hpp REQUIRED)
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)

talus_module(core PUBLIC fmt::fmt PRIVATE hwy::hwy Threads::Threads)
target_include_directories(talus_core SYSTEM PUBLIC "$<BUILD_INTERFACE:${GLM_INCLUDE_DIR}>"
  PRIVATE "${TASKFLOW_INCLUDE_DIR}" "${TOMLPLUSPLUS_INCLUDE_DIR}")
if(TALUS_BACK_END STREQUAL native)
  find_package(libdeflate REQUIRED)
  talus_link(talus_core PRIVATE libdeflate::libdeflate_shared)
else()
  target_compile_options(talus_core PUBLIC ${TALUS_BROWSER_FEATURES})
  target_link_options(talus_core PUBLIC ${TALUS_BROWSER_FEATURES})
endif()

file(GLOB materials CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/materials/*.toml")
talus_embed(talus_core material_files ${materials})

find_path(WEBGPU_INCLUDE_DIR webgpu.h PATH_SUFFIXES webgpu REQUIRED)

talus_module(gpu PUBLIC Talus::core)
target_include_directories(talus_gpu SYSTEM PRIVATE "${WEBGPU_INCLUDE_DIR}")

if(TALUS_BACK_END STREQUAL native)
  find_library(WGPU_LIBRARY wgpu_native REQUIRED)
  find_path(WGPU_INCLUDE_DIR wgpu.h PATH_SUFFIXES webgpu REQUIRED)
  find_file(LAVAPIPE_MANIFEST NAMES "lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json" lvp_icd.json
    PATHS ${CMAKE_PREFIX_PATH} ENV CMAKE_PREFIX_PATH ENV CONDA_PREFIX "${WGPU_INCLUDE_DIR}/.."
    PATH_SUFFIXES share/vulkan/icd.d DOC "The Vulkan driver to use where there is no GPU")
  talus_link(talus_gpu PRIVATE "${WGPU_LIBRARY}")
  target_include_directories(talus_gpu SYSTEM PRIVATE "${WGPU_INCLUDE_DIR}")
  set_source_files_properties(native/software_driver.cpp PROPERTIES COMPILE_DEFINITIONS
    "TALUS_LAVAPIPE_MANIFEST=\"${LAVAPIPE_MANIFEST}\";TALUS_PROCESSOR=\"${CMAKE_SYSTEM_PROCESSOR}\"")
endif()

find_library(PLUTOVG_LIBRARY plutovg REQUIRED)
find_path(PLUTOVG_INCLUDE_DIR plutovg.h PATH_SUFFIXES plutovg REQUIRED)
find_path(INCONSOLATA_DIR Inconsolata-Regular.ttf HINTS ${CMAKE_PREFIX_PATH} ENV CMAKE_PREFIX_PATH PATHS /usr
  PATH_SUFFIXES fonts share/fonts/TTF share/fonts/truetype/inconsolata REQUIRED)

talus_module(canvas PUBLIC Talus::core PRIVATE "${PLUTOVG_LIBRARY}")
target_include_directories(talus_canvas SYSTEM PRIVATE "${PLUTOVG_INCLUDE_DIR}")
talus_embed(talus_canvas font_files "${INCONSOLATA_DIR}/Inconsolata-Regular.ttf" "${INCONSOLATA_DIR}/Inconsolata-Bold.ttf")

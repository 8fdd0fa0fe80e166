find_path(INCONSOLATA_DIR Inconsolata-Regular.ttf HINTS ${CMAKE_PREFIX_PATH} ENV CMAKE_PREFIX_PATH PATHS /usr
  PATH_SUFFIXES fonts share/fonts/TTF share/fonts/truetype/inconsolata REQUIRED)

talus_module(canvas PUBLIC Talus::core)
talus_embed(talus_canvas font_files "${INCONSOLATA_DIR}/Inconsolata-Regular.ttf" "${INCONSOLATA_DIR}/Inconsolata-Bold.ttf")

if(TALUS_BACK_END STREQUAL native)
  find_library(PLUTOVG_LIBRARY plutovg REQUIRED)
  find_path(PLUTOVG_INCLUDE_DIR plutovg.h PATH_SUFFIXES plutovg REQUIRED)
  # FindPNG insists on the headers of zlib, which png.h does not need.
  find_library(PNG_LIBRARY NAMES png png16 REQUIRED)
  find_path(PNG_INCLUDE_DIR png.h REQUIRED)
  talus_link(talus_canvas PRIVATE "${PLUTOVG_LIBRARY}" "${PNG_LIBRARY}")
  target_include_directories(talus_canvas SYSTEM PRIVATE "${PLUTOVG_INCLUDE_DIR}" "${PNG_INCLUDE_DIR}")
endif()

# FindPNG insists on the headers of zlib, which png.h does not need.
find_library(PNG_LIBRARY NAMES png png16 REQUIRED)
find_path(PNG_INCLUDE_DIR png.h REQUIRED)

set(layers "")
foreach(module host audio render mesh platform canvas)
  if(TARGET Talus::${module})
    list(APPEND layers Talus::${module})
  endif()
endforeach()
talus_module(client PUBLIC Talus::world ${layers} PRIVATE "${PNG_LIBRARY}")
target_include_directories(talus_client SYSTEM PRIVATE "${PNG_INCLUDE_DIR}")

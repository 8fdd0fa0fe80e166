# Compiling with Emscripten. The libraries are the headers of this machine's packages, in CMAKE_PREFIX_PATH.
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE BOTH)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE BOTH)
# Without it CMake compiles and links programs to learn so.
set(CMAKE_HAVE_LIBC_PTHREAD TRUE)

# src/core/browser/ supplies the little that these two do not keep in their headers.
foreach(header fmt/base.h hwy/highway.h)
  cmake_path(GET header PARENT_PATH library)
  find_path(${library}_INCLUDE_DIR ${header} REQUIRED)
  add_library(${library}::${library} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${library}::${library} INTERFACE "${${library}_INCLUDE_DIR}")
endforeach()

# Not Emscripten's own <webgpu.h>, which is an older revision.
find_path(WEBGPU_INCLUDE_DIR webgpu.h REQUIRED NO_CMAKE_FIND_ROOT_PATH)

# Every object of a program must agree on these, so Talus::core passes them on.
set(TALUS_BROWSER_FEATURES -pthread -msimd128 -mnontrapping-fptoint -fwasm-exceptions)
# The rest is compiled for size, which is also quicker.
set(TALUS_HOT_MODULES world gen mesh physics elements)

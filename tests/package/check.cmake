# Uses Talus as another project would. WAY is one of:
#   installed  installs the build in BUILD, moves it, and builds and runs two of the examples against that
#   fetched    adds SOURCE through FetchContent where no GPU, window or UI package can be found, and compiles an example.
#              Linking it would compile the engine a second time.
cmake_minimum_required(VERSION 3.25)
set(scratch "${BUILD}/package-${WAY}")
file(REMOVE_RECURSE "${scratch}")

function(must)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${scratch}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(configure project)
  must("${CMAKE_COMMAND}" -S "${project}" -B build -G Ninja "-DCMAKE_MAKE_PROGRAM=${MAKE}"
    "-DCMAKE_CXX_COMPILER=${COMPILER}" "-DCMAKE_PREFIX_PATH=${PREFIX}" -DCMAKE_CXX_SCAN_FOR_MODULES=OFF ${ARGN})
endfunction()

file(MAKE_DIRECTORY "${scratch}")
if(WAY STREQUAL installed)
  must("${CMAKE_COMMAND}" --install "${BUILD}" --prefix "${scratch}/first" --component library)
  file(RENAME "${scratch}/first" "${scratch}/moved")
  configure("${SOURCE}/tests/package" "-DTalus_ROOT=${scratch}/moved")
  must("${CMAKE_COMMAND}" --build build)
  must(build/demolition/demolition)
  if(EXISTS "${BUILD}/bin/example_wrecker")
    must(build/wrecker "${SOURCE}/examples/wrecker/round.jsonl")
  endif()
else()
  configure("${SOURCE}/examples/demolition" "-DFETCHCONTENT_SOURCE_DIR_TALUS=${SOURCE}" -DWGPU_LIBRARY=OFF
    -DCMAKE_DISABLE_FIND_PACKAGE_SDL3=ON -DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON)
  file(STRINGS "${scratch}/build/CMakeCache.txt" looked_for REGEX "^(WEBGPU|PLUTOVG|PNG|IMGUI|INCONSOLATA)_")
  if(looked_for)
    message(FATAL_ERROR "Talus::host looked for ${looked_for}")
  endif()
  must("${CMAKE_COMMAND}" --build build --target CMakeFiles/demolition.dir/main.cpp.o)
endif()
file(REMOVE_RECURSE "${scratch}")

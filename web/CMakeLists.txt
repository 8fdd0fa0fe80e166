# Copies what every page shares, and the landing page, beside the programs.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/site" site/*)
if(NOT PROJECT_IS_TOP_LEVEL)
  list(FILTER files EXCLUDE REGEX "^(index|landing)\\.")
endif()
set(copies "")
function(copy_to_site from name)
  add_custom_command(OUTPUT "${CMAKE_BINARY_DIR}/site/${name}" DEPENDS "${from}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${from}" "${CMAKE_BINARY_DIR}/site/${name}" COMMENT "Copying ${name}" VERBATIM)
  set(copies ${copies} "${CMAKE_BINARY_DIR}/site/${name}" PARENT_SCOPE)
endfunction()

foreach(file IN LISTS files)
  copy_to_site("${CMAKE_CURRENT_SOURCE_DIR}/site/${file}" "${file}")
endforeach()
if(PROJECT_IS_TOP_LEVEL)
  copy_to_site("${PROJECT_SOURCE_DIR}/docs/pictures/wildfire.jpg" sandbox.jpg)
endif()
add_custom_target(talus_site DEPENDS ${copies})

# `cmake --install`: the programs, and the modules with their headers as a package for find_package(Talus).
include(CMakePackageConfigHelpers)

set(package_folder lib/cmake/Talus)
foreach(module IN LISTS modules)
  set(part host)
  if(module MATCHES "^(gpu|platform|canvas|render|client)$")
    set(part client)
  elseif(module STREQUAL editor)
    set(part editor)
  endif()
  set_target_properties(talus_${module} PROPERTIES EXPORT_NAME ${module})
  install(TARGETS talus_${module} EXPORT ${part} ARCHIVE DESTINATION lib COMPONENT library INCLUDES DESTINATION include)
  install(DIRECTORY include/talus/${module} DESTINATION include/talus COMPONENT library)
  list(APPEND parts ${part})
endforeach()
list(REMOVE_DUPLICATES parts)
foreach(part IN LISTS parts)
  install(EXPORT ${part} NAMESPACE Talus:: FILE talus-${part}.cmake DESTINATION ${package_folder} COMPONENT library)
endforeach()
write_basic_package_version_file(TalusConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/TalusConfig.cmake "${PROJECT_BINARY_DIR}/TalusConfigVersion.cmake" DESTINATION ${package_folder}
  COMPONENT library)

foreach(program talus holdout)
  if(TARGET ${program})
    # Libraries beside the program come first, and then those that it was built with.
    set_target_properties(${program} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib" INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${program} RUNTIME DESTINATION bin COMPONENT programs)
  endif()
endforeach()
install(FILES README.md environment.yml LICENSE-MIT LICENSE-APACHE DESTINATION share/talus COMPONENT documents)
# With what the manual links to, and readers copy.
install(DIRECTORY docs examples assets DESTINATION share/talus COMPONENT documents)
install(DIRECTORY scripts/gallery DESTINATION share/talus/scripts COMPONENT documents)
install(FILES apps/holdout/rules.json DESTINATION share/talus/apps/holdout COMPONENT documents)

if(TALUS_TESTS AND CMAKE_GENERATOR STREQUAL Ninja)
  foreach(way installed fetched)
    add_test(NAME package/Slow.${way} COMMAND "${CMAKE_COMMAND}" -DWAY=${way} "-DSOURCE=${PROJECT_SOURCE_DIR}"
      "-DBUILD=${PROJECT_BINARY_DIR}" "-DMAKE=${CMAKE_MAKE_PROGRAM}" "-DCOMPILER=${CMAKE_CXX_COMPILER}"
      "-DPREFIX=${CMAKE_PREFIX_PATH}" -P "${PROJECT_SOURCE_DIR}/tests/package/check.cmake")
  endforeach()
endif()

# One test for each page of the manual that has examples.
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
foreach(page IN LISTS pages)
  file(STRINGS "${page}" fences REGEX "^```")
  if(fences)
    cmake_path(GET page STEM name)
    add_test(NAME docs/SlowExamples.${name}
      COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run-examples.sh" "$<TARGET_FILE_DIR:talus>" "${page}")
    set_tests_properties(docs/SlowExamples.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
  endif()
endforeach()

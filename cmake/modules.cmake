# How Talus's own targets are declared.

# Applies the project's language level, warnings and floating-point rules.
function(talus_configure target)
  target_compile_features(${target} PUBLIC cxx_std_23)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF COMPILE_WARNING_AS_ERROR ${TALUS_WARNINGS_AS_ERRORS})
  # A fused multiply-add rounds once instead of twice, so results would depend on the processor.
  target_compile_options(${target} PUBLIC -ffp-contract=off)
  target_compile_options(${target} PRIVATE -fno-math-errno -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                                           -Wno-psabi)
  # Assertions name their files from the top of the checkout, wherever that is.
  target_compile_options(${target} PRIVATE "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
  # Each Highway target is one more compilation of every kernel. SSE2, SSE4, AVX2 and AVX-512 remain on x86.
  target_compile_definitions(${target} PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_SCALAR|HWY_SSSE3|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2|HWY_ALL_SVE)")
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/src")
  if(TALUS_UNITY)
    cmake_language(EVAL CODE "cmake_language(DEFER CALL talus_group_by_folder ${target})")
  endif()
endfunction()

# Overrides the optimisation, except in a debug build. Where little of the time goes, -Os compiles a third sooner than -O2.
function(talus_optimise target level)
  target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:${level}>)
endfunction()

# GCC's heuristics leave glm's small matrix products as calls, which costs the narrow phase a third of its time.
function(talus_inline_vectors target)
  target_compile_definitions(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:GLM_FORCE_INLINE>)
endfunction()

# Most of a file's time goes on its headers, so the files of a folder are compiled together. Generated code stays
# apart, as do files with a header that must come first or that compiles them once for each instruction set.
function(talus_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC takes an included source file for a header, where a private type in a field would be a mistake.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    get_source_file_property(generated "${source}" GENERATED)
    if(generated)
      continue()
    endif()
    file(STRINGS "${source}" apart REGEX "<(hwy/foreach_target|fmt/format).h>" LIMIT_COUNT 1)
    # The macros of Windows' own headers would reach every later file.
    if(NOT apart AND NOT (WIN32 AND source MATCHES "_windows\\.cpp$"))
      cmake_path(GET source PARENT_PATH folder)
      string(REGEX REPLACE "/${TALUS_BACK_END}$" "" folder "${folder}")
      cmake_path(GET folder FILENAME group)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# As target_link_libraries, for a module. Where other projects' libraries are on this machine stays out of the installed
# package, whose TalusConfig.cmake looks for them again.
function(talus_link target)
  set(items "")
  foreach(item IN LISTS ARGN)
    if(NOT item MATCHES "^(PUBLIC|PRIVATE|Talus::.*)$")
      set(item "$<BUILD_INTERFACE:${item}>")
    endif()
    list(APPEND items "${item}")
  endforeach()
  target_link_libraries(${target} ${items})
endfunction()

# talus_module(NAME [PUBLIC libs...] [PRIVATE libs...] [TEST libs...])
# Makes Talus::NAME from the sources below the current folder, and its test program from tests/NAME/. Of its
# folders native/ and browser/, only the one for this platform is used.
function(talus_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE;TEST")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.cpp")
  file(GLOB other_back_end "${CMAKE_CURRENT_SOURCE_DIR}/native/*.cpp" "${CMAKE_CURRENT_SOURCE_DIR}/browser/*.cpp")
  list(FILTER other_back_end EXCLUDE REGEX "/${TALUS_BACK_END}/[^/]*$")
  list(REMOVE_ITEM sources ${other_back_end})
  add_library(talus_${name} STATIC ${sources})
  add_library(Talus::${name} ALIAS talus_${name})
  talus_configure(talus_${name})
  # In another project's build, only the modules that it links are compiled.
  if(NOT TALUS_INSTALL)
    set_target_properties(talus_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  target_include_directories(talus_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  talus_link(talus_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(name IN_LIST TALUS_HOT_MODULES)
    talus_optimise(talus_${name} -O2)
  endif()
  if(TALUS_TESTS)
    talus_tests(${name} Talus::${name} ${arg_TEST})
  endif()
endfunction()

# talus_embed(TARGET FUNCTION files...)
# Compiles the files into TARGET, as `std::span<const EmbeddedFile> talus::embedded::FUNCTION()`.
function(talus_embed target function)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded_${function}.cpp")
  set(script "${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
  # Or it would wait for every library that the target links.
  set(CMAKE_ADD_CUSTOM_COMMAND_DEPENDS_EXPLICIT_ONLY ON)
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DFUNCTION=${function}" "-DFILES=${ARGN}" -P "${script}"
    DEPENDS ${ARGN} "${script}" COMMENT "Embedding ${function}" VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()

# talus_page(TARGET [NAME name] [TITLE text] [TAKES_MODELS] [HAS_MENU] [ARGUMENTS words...]
#            [TOUCH_KEYS CODE=LABEL...])
# With Emscripten, makes a program into site/NAME.html in the build folder; otherwise it does nothing. ARGUMENTS come
# before those of the page's address. TOUCH_KEYS are buttons for a touch screen, by their KeyboardEvent.code.
# TAKES_MODELS adds a button that chooses a file, which arrives as a DropEvent. HAS_MENU, for a program that can be
# quit from its own menu, leaves the Leave button to touch screens, where it covers nothing.
function(talus_page target)
  if(NOT EMSCRIPTEN)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "TAKES_MODELS;HAS_MENU" "NAME;TITLE" "ARGUMENTS;TOUCH_KEYS")
  if(NOT arg_NAME)
    set(arg_NAME ${target})
  endif()
  if(NOT arg_TITLE)
    set(arg_TITLE ${arg_NAME})
  endif()
  set(web "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../web")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${arg_NAME} SUFFIX .js
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/site" LINK_DEPENDS "${web}/imports.js")
  # From -O2 on, linking runs Binaryen over the whole program, which takes minutes.
  target_link_options(${target} PRIVATE -O1 -Wl,--strip-all
    -sWASM_BIGINT "--js-library=${web}/imports.js"
    -sPROXY_TO_PTHREAD -sALLOW_BLOCKING_ON_MAIN_THREAD=0 -sEXIT_RUNTIME -sMALLOC=mimalloc -sAUTO_NATIVE_LIBRARIES=0
    -sALLOW_MEMORY_GROWTH -Wno-pthreads-mem-growth -sINITIAL_MEMORY=64MB -sMAXIMUM_MEMORY=2GB
    -sSTACK_SIZE=4MB -sDEFAULT_PTHREAD_STACK_SIZE=4MB
    -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sDYNAMIC_EXECUTION=0 -sEXPORTED_RUNTIME_METHODS=FS)
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND "${CMAKE_COMMAND}" "-DNAME=${arg_NAME}" "-DTITLE=${arg_TITLE}" "-DARGUMENTS=${arg_ARGUMENTS}"
      "-DTOUCH_KEYS=${arg_TOUCH_KEYS}" "-DTAKES_MODELS=${arg_TAKES_MODELS}" "-DHAS_MENU=${arg_HAS_MENU}"
      "-DSITE=${CMAKE_BINARY_DIR}/site" "-DTEMPLATE=${web}/page.html"
      -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_page.cmake" VERBATIM)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${web}/page.html")
  add_dependencies(${target} talus_site)
endfunction()

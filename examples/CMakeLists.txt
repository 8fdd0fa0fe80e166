# talus_example(NAME SOURCES files... LINKS modules... [ARGUMENTS words...] PRINTS regex)
# Makes the program example_NAME, and a test that it prints that.
function(talus_example name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PRINTS" "SOURCES;LINKS;ARGUMENTS")
  add_executable(example_${name} ${arg_SOURCES})
  talus_configure(example_${name})
  target_compile_options(example_${name} PRIVATE -Og)
  target_link_libraries(example_${name} PRIVATE ${arg_LINKS})
  add_test(NAME examples/${name} COMMAND example_${name} ${arg_ARGUMENTS})
  set_tests_properties(examples/${name} PROPERTIES PASS_REGULAR_EXPRESSION "${arg_PRINTS}")
endfunction()

set(here "${CMAKE_CURRENT_SOURCE_DIR}")
talus_example(demolition SOURCES demolition/main.cpp LINKS Talus::host PRINTS "^[1-9][0-9]+ pieces lie still")
talus_example(own_renderer SOURCES own_renderer.cpp LINKS Talus::host Talus::mesh
  PRINTS "^[1-9][0-9]? of 300 frames needed new meshes. the last has [1-9]")
talus_example(new_tool SOURCES new_tool.cpp LINKS Talus::host
  PRINTS "nothing within 100 m.*\"removed\": [1-9].*\"lit\": [1-9].*\"wood\": 4000")
talus_example(new_system SOURCES new_system.cpp LINKS Talus::host PRINTS "^saved with 4 meteors to come. both worlds")
talus_example(node_kinds SOURCES node_kinds.cpp LINKS Talus::host ARGUMENTS "${here}/node_kinds.json"
  PRINTS "\"kind\": \"beacon\".*\"brick\"")
if(TALUS_CLIENT)
  talus_example(wrecker SOURCES wrecker/main.cpp wrecker/cab.cpp wrecker/round.cpp LINKS Talus::client
    ARGUMENTS "${here}/wrecker/round.jsonl" PRINTS "\"score\": [1-9].*\"ticks\": 390.*\"ticks\": 390")
endif()

file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.cpp")
add_executable(talus_bench ${sources})
talus_configure(talus_bench)
target_include_directories(talus_bench PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_compile_definitions(talus_bench PRIVATE TALUS_VERSION="${PROJECT_VERSION}")
target_link_libraries(talus_bench PRIVATE Talus::host Talus::mesh holdout_play)

talus_page(talus_bench NAME bench TITLE "Benchmarks")
if(EMSCRIPTEN)
  # The peers are compiled for this machine, and a page has no use for pictures that it cannot time.
  target_compile_options(talus_bench PRIVATE -O2)
  return()
endif()

if(TALUS_CLIENT)
  target_sources(talus_bench PRIVATE client/horizon.cpp client/render.cpp)
  target_link_libraries(talus_bench PRIVATE Talus::client)
  target_compile_definitions(talus_bench PRIVATE TALUS_HAS_CLIENT)
endif()

# Peers are optional. Each lives in peers/, built as its makers would build it; without one, its ratio is null.
find_path(STB_INCLUDE_DIR stb/stb_perlin.h PATHS /usr/include /usr/local/include)
if(STB_INCLUDE_DIR)
  # Only stb's folder is exposed: the rest of a system include folder would shadow the compiler's own C library.
  file(CREATE_LINK "${STB_INCLUDE_DIR}/stb" "${CMAKE_CURRENT_BINARY_DIR}/stb" SYMBOLIC)
  file(GLOB stb_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/peers/stb_*.cpp")
  if(stb_sources)
    add_library(stb_peers STATIC ${stb_sources})
    target_compile_features(stb_peers PRIVATE cxx_std_23)
    target_include_directories(stb_peers SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
    target_compile_options(stb_peers PRIVATE -O3 -march=native)
    target_link_libraries(talus_bench PRIVATE stb_peers)
    target_compile_definitions(talus_bench PRIVATE TALUS_HAS_STB)
  endif()
endif()

find_package(Jolt QUIET)
if(Jolt_FOUND)
  # Jolt's target picks definitions by this build's configuration, but they must match the library that was installed,
  # which is the distribution one: no profiler and no debug renderer.
  get_target_property(jolt_definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
  string(GENEX_STRIP "${jolt_definitions}" jolt_definitions)
  set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${jolt_definitions};NDEBUG")
  add_library(jolt_peer STATIC peers/jolt_engine.cpp)
  talus_configure(jolt_peer)
  target_link_libraries(jolt_peer PRIVATE Jolt::Jolt Talus::core)
  target_link_libraries(talus_bench PRIVATE jolt_peer)
  target_compile_definitions(talus_bench PRIVATE TALUS_HAS_JOLT)
endif()

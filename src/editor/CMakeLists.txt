# The package's own CMake file would link the window libraries of back ends that are not used here.
find_library(IMGUI_LIBRARY imgui REQUIRED)
find_path(IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui REQUIRED)

talus_module(editor PUBLIC Talus::client PRIVATE "${IMGUI_LIBRARY}")
talus_optimise(talus_editor -Os)
target_include_directories(talus_editor SYSTEM PRIVATE "${IMGUI_INCLUDE_DIR}")

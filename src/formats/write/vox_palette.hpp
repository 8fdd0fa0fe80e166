#pragma once

#include "formats/write/writers.hpp"

namespace talus::formats {

struct VoxPalette {
  std::array<std::optional<Swatch>, 256> entries;  ///< From 1.
  std::vector<std::uint8_t> index_of;              ///< By the model's swatch.
};

/// Fits the swatches that are used into 255 entries. Those of one colour merge first, and then similar colours, each
/// with a warning. If none must, those from a .vox keep their places.
VoxPalette choose_vox_palette(Writing& writing);

}  // namespace talus::formats

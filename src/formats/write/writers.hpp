#pragma once

#include "formats/rules.hpp"

namespace talus::formats {

struct Writing {
  const VoxelModel& model;
  const Rules& rules;
  const Progress& progress;
  std::vector<std::string> warnings;

  const std::vector<ModelCell>& cells() const { return model.parts[0].cells; }
  void report(std::size_t done, std::size_t total) const {
    if (progress) progress("writing", static_cast<double>(done) / static_cast<double>(total));
  }
};

Result<std::string> write_vox(Writing& writing);
Result<std::string> write_sponge(Writing& writing);
Result<std::string> write_glb(Writing& writing);

}  // namespace talus::formats

#pragma once

#include "play.hpp"

// `talus sheet`, and `talus info`, `render` and `play` on a box model.
namespace talus {

struct SheetOptions {
  std::string kind;  ///< "heroes" or "sprites".
  std::string output;
  int side = 256;  ///< Pixels, of each.
};

Result<> write_sheet(const SheetOptions& options);
Result<Message> describe_box_model(const std::string& path);
/// Opens the stage with the options' box model on it as scenery, and the camera framing that.
Result<DBox> stage_box_model(Host& host, const PlayOptions& options);

}  // namespace talus

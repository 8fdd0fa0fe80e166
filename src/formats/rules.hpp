#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/srgb.hpp"
#include "talus/world/model.hpp"

namespace talus::formats {

/// How the blocks and colours of a model become looks and materials. What is added later wins.
class Rules {
 public:
  /// A block that a coloured voxel can be written as.
  struct Paint {
    std::string block;
    Rgb color;
    std::string material;
  };

  static Rules built_in();
  /// Adds the rules of a TOML file. Errors name the file and the line.
  Result<> add(std::string_view text, const std::string& file);
  void use_teardown_rows() { teardown_ = true; }

  /// Sets the look and material from `swatch.block`. Returns false if it had to use the fallback.
  bool resolve_block(Swatch& swatch) const;
  /// Sets the material from the colour and the index, or else leaves the file's own, or else sets the default.
  void resolve_color(Swatch& swatch) const;
  std::string legacy_block(int id, int data) const;
  std::vector<Paint> paints() const;

 private:
  class Parser;

  struct BlockRule {
    std::vector<std::string> patterns;
    std::optional<Rgb> color;
    std::optional<float> glow;
    std::string material;
  };

  std::vector<BlockRule> blocks_;
  std::map<int, std::vector<std::string>> legacy_;
  std::vector<std::string> paints_;
  std::map<int, std::string> by_index_;
  std::map<Rgb, std::string> by_color_;
  std::map<int, std::string> teardown_rows_;
  std::string default_material_;
  Rgb unknown_color_ = 0;
  bool teardown_ = false;
};

/// A block's name without its state.
inline std::string_view without_state(std::string_view block) { return block.substr(0, block.find('[')); }
inline std::string_view without_namespace(std::string_view block) { return block.substr(block.find(':') + 1); }

}  // namespace talus::formats

#pragma once

#include <map>

#include "play/rules.hpp"
#include "talus/client/inked_sprites.hpp"
#include "talus/render/figures.hpp"

namespace talus::embedded {
std::span<const EmbeddedFile> holdout_models();
}

namespace holdout {

/// The game's pictures and models, each made when it is first asked for. A name that is unknown gets a stand-in.
class Art {
 public:
  using Model = std::shared_ptr<const std::vector<FigureQuad>>;
  static constexpr float model_unit = 0.05F;  ///< Metres. A model points along +z.

  Art();

  /// One of the game's creatures, or of the engine's sprites.
  const std::shared_ptr<const Cutout>& sprite(const std::string& name, const SpriteFrame& frame);
  const std::shared_ptr<const Cutout>& icon(const std::string& name);
  const Model& model(const std::string& name) const;

 private:
  Wardrobe wardrobe_;
  std::map<std::pair<std::string, SpriteFrame>, std::shared_ptr<const Cutout>> sprites_;
  std::map<std::string, std::shared_ptr<const Cutout>> icons_;
  std::map<std::string, Model> models_;
};

}  // namespace holdout

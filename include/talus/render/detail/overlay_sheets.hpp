#pragma once

#include "talus/render/overlay.hpp"

namespace talus {

/// The overlay's textures in main memory, where they outlive a lost GPU. A renderer copies those that it draws.
class OverlaySheets final : public OverlayTextures {
 public:
  struct Sheet {
    IVec2 size{0};
    std::vector<std::uint8_t> rgba;  ///< Premultiplied.
    Alpha given_as = Alpha::straight;
    std::uint64_t revision = 0;  ///< New with every change. 0 marks a sheet that was destroyed.
  };

  OverlaySheets();

  OverlayTexture create(IVec2 size, std::span<const std::uint8_t> rgba, Alpha alpha) override;
  void update(OverlayTexture texture, IVec2 origin, IVec2 size, std::span<const std::uint8_t> rgba) override;
  void destroy(OverlayTexture texture) override;

  /// By texture.
  std::span<const Sheet> all() const { return sheets_; }

 private:
  std::vector<Sheet> sheets_;
  std::uint64_t revisions_ = 0;
};

}  // namespace talus

#include <glm/gtc/color_space.hpp>
#include <glm/packing.hpp>

#include "talus/canvas/canvas.hpp"

namespace talus {
namespace embedded {
std::span<const EmbeddedFile> font_files();
}

EmbeddedFile canvas_font(bool bold) { return embedded::font_files()[bold ? 1 : 0]; }

Color Color::from_linear(const Vec3& linear) { return {glm::convertLinearToSRGB(linear)}; }

std::uint32_t Color::packed() const { return glm::packUnorm4x8(glm::vec4(rgb, alpha)); }

}  // namespace talus

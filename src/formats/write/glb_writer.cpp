#include <nlohmann/json.hpp>

#include "formats/bytes.hpp"
#include "formats/write/surface.hpp"

namespace talus::formats {
namespace {

using Json = nlohmann::json;

Json json_of(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }

Json gltf_material(const Swatch& swatch) {
  const Look& look = swatch.look;
  const Vec3 color = glm::clamp(look.color, 0.0F, 1.0F);
  return {{"name", swatch.block.empty() ? format_text("{} #{:06x}", printable(swatch.material), to_rgb(color))
                                        : printable(swatch.block)},
          {"emissiveFactor", json_of(look.emission / std::max(1.0F, max_component(look.emission)))},
          {"pbrMetallicRoughness",
           {{"baseColorFactor", {color.r, color.g, color.b, 1}},
            {"metallicFactor", look.metalness},
            {"roughnessFactor", look.roughness}}}};
}

class GlbFile {
 public:
  void add_primitive(const Swatch& swatch, const Surface& surface) {
    const std::size_t positions = add_accessor(surface.positions);
    Vec3 least = surface.positions[0];
    Vec3 most = least;
    for (const Vec3& position : surface.positions) {
      least = glm::min(least, position);
      most = glm::max(most, position);
    }
    document_["accessors"][positions].update({{"min", json_of(least)}, {"max", json_of(most)}});
    const std::size_t normals = add_accessor(surface.normals);
    const std::size_t indices = add_accessor(surface.indices);
    document_["meshes"][0]["primitives"].push_back({{"attributes", {{"POSITION", positions}, {"NORMAL", normals}}},
                                                    {"indices", indices},
                                                    {"material", document_["materials"].size()}});
    document_["materials"].push_back(gltf_material(swatch));
  }

  std::string finish() {
    document_["asset"] = {{"version", "2.0"}, {"generator", "Talus"}};
    document_["scene"] = 0;
    document_["scenes"][0]["nodes"] = Json::array({0});
    document_["nodes"][0]["name"] = "model";
    if (!buffer_.empty()) {
      document_["nodes"][0]["mesh"] = 0;
      document_["buffers"][0]["byteLength"] = buffer_.size();
    }
    std::string text = document_.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const std::size_t size = 20 + text.size() + (buffer_.empty() ? 0 : 8 + buffer_.size());
    std::string file = "glTF";
    put_little(file, 2, static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(text.size()));
    file += "JSON" + text;
    if (buffer_.empty()) return file;
    put_little(file, static_cast<std::uint32_t>(buffer_.size()));
    return file.append("BIN", 4) + buffer_;
  }

 private:
  template <class Item>
  std::size_t add_accessor(const std::vector<Item>& items) {
    constexpr bool is_vertex = std::is_same_v<Item, Vec3>;
    enum : std::uint16_t { unsigned_int = 5125, float_number = 5126, vertex_buffer = 34962, index_buffer = 34963 };
    const std::size_t index = document_["accessors"].size();
    document_["bufferViews"].push_back({{"buffer", 0},
                                        {"byteOffset", buffer_.size()},
                                        {"byteLength", items.size() * sizeof(Item)},
                                        {"target", int{is_vertex ? vertex_buffer : index_buffer}}});
    document_["accessors"].push_back({{"bufferView", index},
                                      {"componentType", int{is_vertex ? float_number : unsigned_int}},
                                      {"count", items.size()},
                                      {"type", is_vertex ? "VEC3" : "SCALAR"}});
    buffer_.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item));
    return index;
  }

  Json document_;
  std::string buffer_;
};

}  // namespace

Result<std::string> write_glb(Writing& writing) {
  auto surfaces = build_surfaces(writing);
  TALUS_TRY(surfaces);
  const IBox& bounds = writing.model.bounds;
  const Vec3 base = Vec3(bounds.min) + Vec3(bounds.size().x, 0, bounds.size().z) / 2.0F;
  GlbFile file;
  for (auto& [swatch, surface] : *surfaces) {
    for (Vec3& position : surface.positions) position = (position - base) * static_cast<float>(writing.model.cell_size);
    file.add_primitive(writing.model.swatches[swatch], surface);
  }
  return file.finish();
}

}  // namespace talus::formats

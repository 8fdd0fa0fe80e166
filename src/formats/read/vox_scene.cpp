#include <algorithm>

#include "formats/read/vox_file.hpp"

namespace talus::formats {
namespace {

constexpr std::size_t max_scene_depth = 1024;
constexpr std::size_t max_scene_visits = 1 << 21;  // Shared groups multiply, so a small file can have a huge scene.

struct VoxInstance {
  const VoxFile::Shape* shape;
  VoxTransform transform;
  std::size_t object;  // The innermost named node above it, by the order of visits; 0 for none.

  // With Y up. The pivot is a corner of cells, so one that is turned over lies on its far side.
  WideVec3 place(const IVec3& cell) const {
    const WideVec3 in_file =
        transform.shift + transform.turn(WideVec3(cell - shape->size / 2)) + glm::min(transform.signs, std::int64_t{0});
    return {in_file.x, in_file.z, -in_file.y};
  }
};

class SceneWalk {
 public:
  explicit SceneWalk(const VoxFile& file) : file_(file) {}

  Result<> visit(int id, VoxTransform transform, std::size_t object, bool hidden) {
    const auto found = file_.nodes.find(id);
    if (found == file_.nodes.end()) return fail("its scene refers to node {}, which it does not have", id);
    if (path_.contains(id)) return fail("its scene graph has a cycle, through node {}", id);
    if (path_.size() == max_scene_depth)
      return fail("its scene is nested deeper than the limit of {}", max_scene_depth);
    if (++visits_ > max_scene_visits)
      return fail("its scene has more than the limit of {} nodes and instances", max_scene_visits);
    const VoxFile::Node& node = found->second;
    transform = transform * node.transform;
    hidden = hidden || node.hidden || file_.hidden_layers.contains(node.layer);
    if (!node.name.empty()) {
      object = names.size();
      names.push_back(node.name);
    }
    if (node.shape && (*node.shape < 0 || *node.shape >= std::ssize(file_.shapes)))
      return fail("its scene refers to model {}, but it has {}", *node.shape, file_.shapes.size());
    if (node.shape && !hidden) instances.push_back({&file_.shapes[*node.shape], transform, object});
    path_.insert(id);
    for (const int child : node.children) TALUS_TRY(visit(child, transform, object, hidden));
    path_.erase(id);
    return {};
  }

  std::vector<VoxInstance> instances;
  std::vector<std::string_view> names{""};

 private:
  const VoxFile& file_;
  std::set<int> path_;
  std::size_t visits_ = 0;
};

Result<> add_scene(std::string_view bytes, bool by_object, ModelBuilder& builder) {
  const Result<VoxFile> file = VoxFile::parse(bytes);
  TALUS_TRY(file);

  SceneWalk scene(*file);
  if (!file->nodes.empty()) {
    TALUS_TRY(scene.visit(file->nodes.contains(0) ? 0 : file->nodes.begin()->first, {}, 0, false));
  } else if (!file->shapes.empty()) {
    scene.instances.push_back({file->shapes.data(), {}, 0});
  }
  builder.file().models = file->shapes.size();
  builder.file().instances = scene.instances.size();

  WideBox box;
  std::uint64_t voxels = 0;
  for (const VoxInstance& instance : scene.instances) {
    if (instance.shape->cells.empty()) continue;
    const WideVec3 a = instance.place(instance.shape->bounds.min);
    const WideVec3 b = instance.place(instance.shape->bounds.max - 1);
    box = box.merged({glm::min(a, b), glm::max(a, b) + std::int64_t{1}});
    voxels += instance.shape->cells.size();
    if (voxels > max_model_voxels) return std::unexpected(too_many_voxels());
  }
  const Result<IVec3> size = checked_sides({box.size().x, box.size().z, box.size().y});
  TALUS_TRY(size);
  builder.file().size = *size;

  for (int index = 1; index < 256; ++index) TALUS_TRY(builder.color(file->swatches[index]));
  if (by_object) std::ranges::stable_sort(scene.instances, {}, &VoxInstance::object);
  std::vector<bool> begun(scene.names.size());
  for (const VoxInstance& instance : scene.instances) {
    if (!begun[instance.object]) builder.begin_object(scene.names[instance.object]);
    begun[instance.object] = true;
    builder.report(&instance - scene.instances.data(), std::ssize(scene.instances));
    for (const ModelCell& cell : instance.shape->cells)
      TALUS_TRY(builder.add(IVec3(instance.place(cell.place()) - box.min), static_cast<int>(cell.swatch()) - 1));
  }
  return {};
}

}  // namespace

Result<ModelFile> read_vox(std::string_view bytes, const Reading& reading) {
  ModelBuilder builder("vox", reading);
  TALUS_TRY(add_scene(bytes, reading.options.objects, builder));
  ModelFile file = builder.finish();
  const std::vector<bool> used = file.model.used_swatches();
  std::set<Rgb> colors;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (used[i]) colors.insert(to_rgb(file.model.swatches[i].look.color));
  }
  file.colors = colors.size();
  return file;
}

}  // namespace talus::formats

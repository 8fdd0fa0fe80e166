#include <filesystem>

#include "host/built_in.hpp"
#include "talus/formats/model_files.hpp"
#include "talus/sim/simulation.hpp"
#include "talus/world/detail/checks.hpp"

namespace talus {
namespace {

Message with_model_warnings(Message reply, const std::vector<std::string>& warnings) {
  if (!warnings.empty()) reply.add("warnings", warnings);
  return reply;
}

Result<Message> place_model(Host& host, Fields& fields) {
  const std::string path = fields.text("file");
  const PlaceOptions where{fields.position("at"), fields.text("material", ""), fields.flag("dynamic", false),
                           fields.flag("drop_loose", false)};
  const ModelOptions options{fields.flag("objects", false), fields.flag("teardown", false), fields.text("rules", ""),
                             host.progress()};
  TALUS_TRY(fields.check());
  const Result<ModelFile> file = read_model(path, options);
  TALUS_TRY(file);
  const Result<PlacedModel> placed = host.simulation().place(file->model, where);
  if (!placed) return fail("{}: {}", path, placed.error().message);

  std::vector<VolumeId> bodies;
  std::vector<Message> objects;
  for (std::size_t part = 0; part < placed->bodies.size(); ++part) {
    bodies.insert(bodies.end(), placed->bodies[part].begin(), placed->bodies[part].end());
    if (part > 0)
      objects.push_back(Message().add("name", file->model.parts[part].name).add("bodies", placed->bodies[part]));
  }
  Message reply = Message().add("voxels", placed->voxels).add("bodies", bodies).add("bounds", placed->bounds);
  if (options.objects) reply.add("objects", objects);
  return with_model_warnings(reply, file->warnings);
}

Result<Message> export_model(Host& host, Fields& fields) {
  const Shape shape = fields.shape();
  const std::string file = fields.text("file");
  const bool is_prefab = std::filesystem::path(file).extension() == ".json";
  const std::string path = is_prefab ? std::filesystem::path(file).replace_extension(".vox").string() : file;
  const ModelOptions options{.rules = fields.text("rules", ""), .progress = host.progress()};
  TALUS_TRY(fields.check());
  TALUS_TRY(check_model_extension(path));
  if (const auto there = read_file(file, 1 << 24); is_prefab && there && !there->starts_with(R"({"name": )"))
    return fail("{} exists, and is not a prefab that was exported", file);
  TALUS_TRY(check_shape(host.simulation().world(), shape));
  const Result<VoxelModel> model = copy_model(host.simulation().world(), shape);
  TALUS_TRY(model);
  const auto warnings = write_model(path, *model, options);
  TALUS_TRY(warnings);
  if (is_prefab)
    TALUS_TRY(write_file(file, Message()
                                       .add("name", std::filesystem::path(file).stem().string())
                                       .add("model", std::filesystem::path(path).filename().string())
                                       .add("cell", model->cell_size)
                                       .json() +
                                   '\n'));
  return with_model_warnings(Message().add("voxels", model->voxel_count()), *warnings);
}

}  // namespace

void add_model_commands(Host& host) {
  host.commands().add({"place",
                       {"file", "at", "material", "dynamic", "drop_loose", "objects", "teardown", "rules"},
                       std::bind_front(place_model, std::ref(host)),
                       CommandKind::import});
  host.commands().add({"export",
                       {"box", "sphere", "capsule", "file", "rules"},
                       std::bind_front(export_model, std::ref(host)),
                       CommandKind::query});
}

}  // namespace talus

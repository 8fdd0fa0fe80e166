#include "model_tools.hpp"

#include <filesystem>

#include "charges.hpp"
#include "console.hpp"
#include "talus/client/pictures.hpp"
#include "talus/sim/simulation.hpp"
#include "tool_commands.hpp"

namespace talus {
namespace {

Result<VoxelModel> read_input(const ModelJob& job) {
  return read_model_aloud(job.input, {.teardown = job.teardown, .rules = job.rules}).transform([&](ModelFile file) {
    if (job.scale > 0) file.model.cell_size = job.scale;
    return std::move(file.model);
  });
}

// So that the script runs from any folder.
std::string from_anywhere(const std::string& path) {
  std::error_code no_working_directory;
  return std::filesystem::absolute(path, no_working_directory).lexically_normal().string();
}

double rounded(double value) { return std::round(value * 1000) / 1000 + 0.0; }
DVec3 rounded(const DVec3& value) { return {rounded(value.x), rounded(value.y), rounded(value.z)}; }

// The settings that show every voxel of the box as it is, with little haze before it.
Message view_settings_for(const DBox& box, const Viewpoint& camera, double voxel_size) {
  constexpr double usual_detail = 560;  // Voxels.
  constexpr double usual_view = 2400;   // Metres.
  const double far_side = std::ceil(glm::distance(camera.position, box.centre()) + glm::length(box.size()) / 2);
  Message settings = Message().add("time_of_day", 14);
  if (far_side > usual_detail * voxel_size) settings.add("detail_distance", std::min(far_side, 1000.0));
  if (10 * far_side > usual_view) settings.add("view_distance", std::min(10 * far_side, 4000.0));
  return settings;
}

// No cut reaches a part that shares no face with the rest, so such parts must begin as bodies, if the limits allow.
bool can_drop_loose(const VoxelModel& model) {
  const std::vector<Voxel> all_solid(model.swatches.size(), 1);
  const auto pieces =
      place_in_chunks(model.parts[0].cells, all_solid, IVec3(0)).transform(chunks_from).and_then(split_into_bodies);
  return pieces.has_value();
}

std::string wreck_script(const VoxelModel& model, const ModelJob& job, const Viewpoint& camera,
                         const Message& settings = {}, int ticks_standing = 0) {
  std::string script;
  const auto say = [&](std::string_view comment) { script += format_text("# {}\n", comment); };
  const auto run = [&](const Message& command) { script += command.json() + '\n'; };
  const auto step = [&](int ticks) { run(Message::command("step").add("ticks", ticks)); };
  const auto offer_shot = [&](const char* file) { say(Message::command("shot").add("file", file).json()); };

  const double size = model.cell_size;
  const DBox box = box_on_stage(model, size);
  say("Run this with `talus run`. For pictures, take the # off the shots.");
  run(Message::command("world").add("level", stage_level).add("voxel_size", size));
  Message place = Message::command("place").add("file", from_anywhere(job.input)).add("at", rounded(box.min));
  if (can_drop_loose(model)) place.add("drop_loose", true);
  if (job.teardown) place.add("teardown", true);
  if (!job.rules.empty()) place.add("rules", from_anywhere(job.rules));
  run(place);
  run(Message::command("set").append(view_settings_for(box, camera, size)).append(settings));
  run(Message::command("camera").add("at", rounded(camera.position)).add("look", rounded(DVec3(camera.look))));
  offer_shot("before.png");
  if (ticks_standing > 0) step(ticks_standing);

  const auto fire = [&](const std::vector<Charge>& charges, int ticks, std::string_view purpose) {
    if (!charges.empty()) say(format_text("{} charges {}.", charges.size(), purpose));
    for (const Charge& charge : charges) {
      run(Message::command("blast")
              .add("at", rounded(box.min + charge.at * size))
              .add("radius", rounded(charge.radius * size)));
      step(std::clamp(ticks / static_cast<int>(charges.size()), 1, 4));
    }
  };
  const auto [cut, break_up] = plan_charges(model);
  fire(cut, break_up.empty() ? 76 : 36, "cut through the layer where the most rests on the least, from left to right");
  fire(break_up, 36, "break up what is above, as it falls");
  step(10);
  offer_shot("during.png");
  step(8 * ticks_per_second);
  offer_shot("after.png");
  run(Message::command("status"));
  return script;
}

}  // namespace

Result<Message> describe_model(const std::string& path, bool fully) {
  const Result<ModelFile> file = read_model_aloud(path);
  TALUS_TRY(file);
  Message info = Message().add("format", file->format).add("voxels", file->model.voxel_count()).add("size", file->size);
  if (file->models) info.add("models", *file->models);
  if (file->instances) info.add("instances", *file->instances);
  if (file->colors) info.add("colors", *file->colors);
  if (!fully) return info;

  std::vector<std::size_t> uses(file->model.swatches.size());
  for (const ModelCell& cell : file->model.parts[0].cells) ++uses[cell.swatch()];
  std::map<std::string, std::size_t> by_material;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    if (uses[i] > 0) by_material[file->model.swatches[i].material] += uses[i];
  }
  Message materials;
  for (const auto& [name, count] : by_material) materials.add(name, count);
  std::string objects;
  for (const std::string& name : file->objects) objects += (objects.empty() ? "" : ", ") + name;
  return info.add("materials", materials).add("objects", objects);
}

Result<> convert_model(const ModelJob& job) {
  TALUS_TRY(check_model_extension(job.output));
  const Result<VoxelModel> model = read_input(job);
  TALUS_TRY(model);
  return write_model(job.output, *model, {.rules = job.rules, .progress = progress_on_terminal()})
      .transform(print_warnings);
}

Result<> write_wreck_script(const ModelJob& job) {
  const Result<VoxelModel> model = read_input(job);
  TALUS_TRY(model);
  if (model->bounds.empty()) return fail("{} has no voxels to wreck", job.input);
  if (std::error_code absent; std::filesystem::equivalent(job.input, job.output, absent))
    return fail("the script would replace the model, {}", job.input);
  const std::string script = wreck_script(*model, job, framing(box_on_stage(*model, model->cell_size)));
  if (!job.output.empty()) return write_file(job.output, script);
  fmt::print("{}", script);
  return {};
}

Result<StagedWreck> stage_wreck(const ModelJob& job, double aspect, double field_of_view) {
  constexpr double first_turn = 15;  // Degrees.
  const Result<VoxelModel> model = read_input(job);
  TALUS_TRY(model);
  if (model->bounds.empty()) return fail("{} has no voxels to wreck", job.input);
  const DBox box = box_on_stage(*model, model->cell_size);
  double distance = 0;
  for (int turn = 0; turn < 180; turn += 15)
    distance = std::max(distance, glm::distance(framing(box, aspect, turn, field_of_view).position, box.centre()));
  Viewpoint camera = framing(box, aspect, first_turn, field_of_view);
  camera.position = box.centre() - DVec3(camera.look) * distance;
  return StagedWreck{wreck_script(*model, job, camera, Message().add("field_of_view", field_of_view), ticks_per_second),
                     box.centre()};
}

Result<> render_scene(const RenderOptions& options) {
  constexpr double portrait_lens = 35;  // Degrees: a model looks better with little perspective.
  Host host;
  add_picture_commands(host);
  add_tool_commands(host);
  const Result<std::optional<DBox>> model = open_scene(host, options.scene);
  TALUS_TRY(model);
  if (*model) {
    const auto set = [&](const Message& values) {
      return host.execute(Message::command("set").append(values)).result();
    };
    TALUS_TRY(set(Message().add("field_of_view", portrait_lens)));
    TALUS_TRY(set(options.scene.settings));
    const double aspect = static_cast<double>(options.size[0]) / options.size[1];
    TALUS_TRY(host.set_camera(framing(**model, aspect, options.turn, host.settings().number("field_of_view"))));
    TALUS_TRY(set(view_settings_for(**model, host.camera(), host.simulation().world().voxel_size())));
    TALUS_TRY(set(options.scene.settings));
  }
  TALUS_TRY(host.execute(Message::command("camera").append(options.scene.camera)).result());
  return Photographer(host).take({{options.size[0], options.size[1]}}).and_then([&](const Picture& picture) {
    return write_png(options.output, picture.image);
  });
}

}  // namespace talus

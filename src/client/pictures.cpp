#include "talus/client/pictures.hpp"

#include <algorithm>
#include <cmath>

#include "client/view/studio.hpp"
#include "client/view/view_settings.hpp"
#include "talus/host/host.hpp"

namespace talus {
namespace {

Result<> check_size(const DVec2& size) {
  if (size != glm::floor(size) || std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > max_picture_side) {
    return fail("the size of a picture is a whole number of pixels from 1 to {} a side, not [{}, {}]", max_picture_side,
                size.x, size.y);
  }
  return {};
}

Result<Message> shoot(Photographer& photographer, Fields& fields) {
  const std::string file = fields.text("file");
  const std::string view = fields.text("view", "lit");
  const std::vector<double> sides = fields.has("size") ? fields.numbers("size", 2) : std::vector<double>{1280, 720};
  const bool lists_passes = fields.flag("passes", false);
  TALUS_TRY(fields.check());
  const DVec2 size(sides[0], sides[1]);
  TALUS_TRY(check_size(size));
  const std::vector<std::string> views{"lit", "coverage"};
  if (!std::ranges::contains(views, view)) return fail("unknown view \"{}\"{}", view, suggest(view, views));
  if (file.empty()) return fail("\"file\" is empty");

  const Result<Picture> picture = photographer.take({size, view == "coverage"});
  TALUS_TRY(picture);
  TALUS_TRY(write_png(file, picture->image));
  Message reply = Message().add("gpu_ms", picture->gpu_ms).add("settle_ms", picture->settle_ms);
  if (picture->pool_full) reply.add("pool_full", true);
  Message passes;
  for (const auto& [name, ms] : picture->pass_ms) passes.add(name, static_cast<float>(ms));
  return lists_passes ? reply.add("passes", passes) : reply;
}

}  // namespace

Photographer::Photographer(Host& host) : host_(host), trail_(std::make_shared<Trail>()) {
  add_view_settings(host);
  host.watch([&host, notes = std::weak_ptr(trail_)](const Events& events) {
    if (const auto trail = notes.lock()) trail->record(host.simulation(), events);
  });
}

Photographer::~Photographer() = default;

Result<Picture> Photographer::take(const PictureOptions& options) {
  TALUS_TRY(check_size(options.size));
  if (!studio_) {
    Result<std::unique_ptr<gpu::Device>> device = gpu::Device::open();
    TALUS_TRY(device);
    studio_ = std::make_unique<Studio>(std::move(*device), host_.jobs());
  }
  const std::shared_ptr<const Snapshot> snapshot = options.snapshot ? options.snapshot : host_.snapshot();
  Result<Picture> picture = studio_->take(snapshot, options, trail_->moments(snapshot->generated, snapshot->tick));
  // A device that has failed stays failed, so the next picture opens another.
  if (!picture) studio_.reset();
  host_.pool_full() = picture && picture->pool_full;
  return picture;
}

void add_view_settings(Host& host) {
  if (host.settings().has("view_distance")) return;
  for (Setting& setting : view_settings()) host.define_setting(std::move(setting));
  host.define_setting({.name = "volume", .initial = 1.0, .max = 1});
}

void add_picture_commands(Host& host) {
  const auto run = [photographer = std::make_shared<Photographer>(host)](Fields& fields) {
    return shoot(*photographer, fields);
  };
  host.commands().add(
      {.name = "shot", .fields = {"file", "size", "view", "passes"}, .run = run, .kind = CommandKind::query});
  host.gpu_sampler() = [device = std::shared_ptr<gpu::Device>()](
                           const std::shared_ptr<const Level>& level, std::span<const DVec3> points,
                           double voxel_size) mutable -> Result<std::vector<LevelSample>> {
    if (!device || !device->check()) {
      Result<std::unique_ptr<gpu::Device>> opened = gpu::Device::open();
      TALUS_TRY(opened);
      device = std::move(*opened);
    }
    return sample_on_gpu(*device, *level, points, voxel_size);
  };
}

}  // namespace talus

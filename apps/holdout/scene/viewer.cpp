#include "scene/viewer.hpp"

#include "scene/sparks.hpp"

namespace holdout {

Sight Viewer::look(const std::shared_ptr<const Snapshot>& world, double fraction, double elapsed,
                   const std::optional<IVec3>& cursor) {
  const Moment moment(*world, fraction);
  const DVec3 feet = moment.feet();
  floor = world->player->grounded ? world->player->position.y : std::clamp(floor, feet.y - 1.6, feet.y + 0.6);
  const DVec3 standing(feet.x, floor, feet.z);
  const Viewpoint steady = camera.follow(*world->level, standing + chest, moment.state.input.aim, elapsed);
  const Cut cut = cutaway.choose(*world, standing, steady.position, elapsed);

  const auto figures = std::make_shared<Figures>();
  puppets.pose(moment, steady.look, elapsed, cursor, *figures);
  add_sparks(moment, *figures);
  return {cutaway.apply(world, cut, world->palette->plain("scorched").value_or(air)), shake.shaken(steady, elapsed),
          figures};
}

Message look_command(bool tilt_shift) {
  return Message::command("set")
      .add("field_of_view", field_of_view)
      .add("exposure", 0.3)
      .add("vignette", 0.35)
      .add("tilt_shift", tilt_shift ? 0.45 : 0)
      .add("eye_adaptation", false);
}

}  // namespace holdout

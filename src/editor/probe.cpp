#include "editor/probe.hpp"

#include "talus/gen/json.hpp"

namespace talus::editor {

DVec3 triple_in(const Reply& reply, const char* key) {
  const auto fields = gen::Json::parse(reply.json, "");
  const gen::Json* list = fields ? fields->find(key) : nullptr;
  return list != nullptr && list->items.size() == 3
             ? DVec3(list->items[0].number, list->items[1].number, list->items[2].number)
             : DVec3(0);
}

const std::optional<SurfacePoint>& Probe::follow(const Ray& ray) {
  constexpr double range = 300;  // Metres.
  if (std::exchange(is_asking_, true)) return hit_;
  host_.post(Message::command("raycast").add("from", ray.from).add("direction", ray.direction).add("range", range),
             [this](const Reply& reply) {
               is_asking_ = false;
               hit_.reset();
               const auto fields = gen::Json::parse(reply.json, "");
               if (const gen::Json* material = fields ? fields->find("material") : nullptr)
                 hit_ = {triple_in(reply, "at"), triple_in(reply, "normal"), material->text, triple_in(reply, "color")};
             });
  return hit_;
}

}  // namespace talus::editor

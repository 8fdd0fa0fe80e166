#include "host/built_in.hpp"
#include "host/session.hpp"

namespace talus {
namespace {

Result<Message> open_or_close_portal(Host& host, Session& session, Fields& fields) {
  const bool open = fields.flag("open", true);
  const std::string level = open ? fields.text("level") : fields.text("level", "");
  TALUS_TRY(fields.check());
  TALUS_TRY(session.check_live());
  OtherWorlds& worlds = session.others();
  if (open) {
    std::vector<std::string> warnings;
    const Result<int> number =
        worlds.open_portal(level, session.world(), session.maker(), host.settings().number("terrain_memory"), warnings);
    TALUS_TRY(number);
    Message reply = Message().add("world", *number).add("at", worlds.portal()->here.eye);
    return warnings.empty() ? reply : reply.add("warnings", warnings);
  }
  if (level.empty() && !worlds.portal()) return fail("no portal is open");
  const int number = level.empty() ? worlds.number_beyond() : worlds.number_of(level, session.world());
  if (number == 0) return fail("no portal was opened onto {}", level);
  if (worlds.portal() && worlds.number_beyond() == number) worlds.close_portal();
  return Message().add("world", number);
}

Result<Message> travel(Session& session, Fields& fields) {
  const OtherWorlds& worlds = session.others();
  const auto number = static_cast<int>(fields.has("world") ? fields.integer("world", 1, worlds.count()) : 0);
  TALUS_TRY(fields.check());
  TALUS_TRY(session.check_live());
  if (number == 0 && !worlds.portal()) return fail("no portal is open, and no \"world\" is given");
  number == 0 ? session.pass_through_portal(false) : session.go_to_world(number);
  return Message().add("world", worlds.present_number());
}

}  // namespace

void add_portal_commands(Host& host, Session& session) {
  using enum CommandKind;
  host.commands().add(
      {"portal", {"level", "open"}, std::bind_front(open_or_close_portal, std::ref(host), std::ref(session)), query});
  host.commands().add({"travel", {"world"}, std::bind_front(travel, std::ref(session)), query});
}

}  // namespace talus

#include "play/rules.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "talus/core/coordinates.hpp"
#include "talus/host/commands.hpp"

namespace holdout {
namespace {

using Json = nlohmann::json;

constexpr std::size_t longest_list = 256;
constexpr double greatest_number = 1e5;

template <class Named>
Result<int> index_of(const std::vector<Named>& all, std::string_view kind, std::string_view name) {
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), &Named::name);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return fail("unknown {} \"{}\"{}", kind, name, suggest(name, names));
  return static_cast<int>(found - names.begin());
}

// One object of the file. The first error of any is kept, with its place, and a key that nobody asked for is one.
class Entry {
 public:
  Entry(const Json& json, std::string place, std::optional<Error>& error)
      : json_(json), fields_(json), place_(std::move(place)), error_(error) {
    if (!json.is_object()) refuse("it must be an object");
  }
  ~Entry() {
    for (const std::string& key : json_.is_object() ? fields_.keys() : std::vector<std::string>()) {
      if (key != "note" && std::ranges::count(known_, key) == 0)
        refuse(format_text("unknown key \"{}\"{}", key, suggest(key, known_)));
    }
    if (const Result<> read = fields_.check(); !read) refuse(read.error().message);
  }
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;

  std::string text(const char* key, std::optional<std::string> fallback = {}) {
    return fields_.text(ask(key), std::move(fallback));
  }
  bool flag(const char* key) { return fields_.flag(ask(key), false); }
  double number(const char* key, std::optional<double> fallback = {}, double least = 0, double most = greatest_number) {
    return fields_.number(ask(key), least, most, fallback);
  }
  int whole(const char* key, std::optional<int> fallback = {}, int least = 0, int most = 10'000) {
    return static_cast<int>(fields_.integer(ask(key), least, most, fallback));
  }
  int ticks(const char* key, std::optional<double> fallback = {}) {
    return std::max(1, static_cast<int>(std::lround(number(key, fallback) * ticks_per_second)));
  }
  DVec2 pair(const char* key, double least, double most, std::optional<DVec2> fallback = {}) {
    if (!fields_.has(ask(key)) && fallback) return *fallback;
    const std::vector<double> both = fields_.numbers(key, 2);
    if (fields_.check() && (std::min(both[0], both[1]) < least || std::max(both[0], both[1]) > most))
      refuse(format_text("both numbers of \"{}\" must be from {} to {}", key, least, most));
    return {both[0], both[1]};
  }

  template <class Named>
  int reference(const char* key, const std::vector<Named>& all, std::string_view kind, bool optional = false) {
    if (optional && !fields_.has(ask(key))) return none;
    const Result<int> index = index_of(all, kind, text(key));
    if (!index && fields_.check()) refuse(index.error().message);
    return index.value_or(0);
  }

  template <class Read>
  auto object(const char* key, const Read& read) {
    const Json empty = Json::object();
    Entry entry(fields_.has(ask(key)) ? json_[key] : empty, within(key), error_);
    return read(entry);
  }

  template <class Read>
  auto list(const char* key, const Read& read, std::size_t least = 0, std::size_t most = longest_list) {
    std::vector<decltype(read(*this))> all;
    const Json empty = Json::array();
    const Json& items = fields_.has(ask(key)) ? json_[key] : empty;
    if (!items.is_array() || items.size() < least || items.size() > most) {
      refuse(format_text("\"{}\" must be a list of {} to {}", key, least, most));
      return all;
    }
    for (const Json& item : items) {
      Entry entry(item, format_text("{}[{}]", within(key), all.size()), error_);
      all.push_back(read(entry));
    }
    return all;
  }

  bool has(const char* key) { return fields_.has(ask(key)); }
  void refuse(const std::string& cause) {
    if (!error_) error_ = Error{place_.empty() ? cause : format_text("{}: {}", place_, cause)};
  }

 private:
  const char* ask(const char* key) {
    known_.emplace_back(key);
    return key;
  }
  std::string within(const char* key) const { return place_.empty() ? key : format_text("{}.{}", place_, key); }

  const Json& json_;
  Fields fields_;
  std::string place_;
  std::optional<Error>& error_;
  std::vector<std::string> known_;
};

Amount read_amount(Entry& in, const Rules& rules) {
  return {in.reference("item", rules.items, "item"), in.whole("count", 1, 1), in.number("chance", 1, 0, 1)};
}

std::vector<Amount> read_amounts(Entry& in, const char* key, const Rules& rules) {
  return in.list(key, [&](Entry& amount) { return read_amount(amount, rules); }, 0, 16);
}

DVec2 read_blast(Entry& in) {
  const DVec2 blast = in.pair("blast", 0, 1000, DVec2(0));
  if (blast.x > 16) in.refuse("a blast's radius is at most 16 m");
  return blast;
}

HeroRules read_hero(Entry& in, const Rules& rules) {
  return {.health = in.number("health", {}, 1),
          .speed = in.number("speed", {}, 0, 30),
          .jump = in.number("jump", {}, 0, 30),
          .dash_speed = in.number("dash_speed", {}, 0, 60),
          .dash_ticks = in.ticks("dash_time"),
          .dash_cooldown = in.ticks("dash_cooldown"),
          .reach = in.number("reach", {}, 1, 50),
          .mining = in.number("mining"),
          .mining_ticks = in.ticks("mining_time"),
          .safe_fall = in.number("safe_fall"),
          .magnet = in.number("magnet", {}, 1, 50),
          .medkit = in.reference("medkit", rules.items, "item"),
          .healing = in.number("healing")};
}

Weapon read_weapon(Entry& in) {
  return {.name = in.text("name"),
          .look = in.text("look", "bullet"),
          .cooldown = in.ticks("cooldown"),
          .pellets = in.whole("pellets", 1, 1, 100),
          .life = in.ticks("life", 0.6),
          .damage = in.number("damage", 0),
          .speed = in.number("speed", {}, 1, 300),
          .spread = in.number("spread", 0, 0, 0.5),
          .chipping = in.number("chipping", 0),
          .knock = in.number("knock", 0, 0, 50),
          .kick = in.number("kick", 0, 0, 1),
          .lob = in.number("lob", 0, 0, 100),
          .bounce = in.number("bounce", 0, 0, 1),
          .splash = in.number("splash", 0, 0, 16),
          .blast = read_blast(in)};
}

Slot read_slot(Entry& in, const Rules& rules) {
  Slot slot{in.text("label"),     in.text("icon"),   in.reference("weapon", rules.weapons, "weapon", true),
            in.text("block", ""), in.flag("turret"), in.reference("uses", rules.items, "item", true)};
  if (int{slot.weapon != none} + int{!slot.block.empty()} + int{slot.turret} != 1)
    in.refuse(R"(it needs one of "weapon", "block" and "turret")");
  return slot;
}

Species read_species(Entry& in, const Rules& rules) {
  Species species{.name = in.text("name"),
                  .label = in.text("label"),
                  .sprite = in.text("sprite"),
                  .card = in.number("card", {}, 0.1, 30),
                  .odds = in.number("odds", 0),
                  .from_night = in.whole("from_night", 0),
                  .health = in.number("health", {}, 1),
                  .speed = in.pair("speed", 0.1, 30),
                  .size = in.pair("size", 0.1, 8),
                  .weight = in.number("weight", 1, 0.1, 100),
                  .damage = in.number("damage", 0),
                  .cooldown = in.ticks("cooldown", 1),
                  .battering = in.number("battering", 0),
                  .climb = in.number("climb", 0, 0, 30),
                  .flies = in.number("flies", 0, 0, 30),
                  .bulldozes = in.flag("bulldozes"),
                  .pounce = in.pair("pounce", 0, 15, DVec2(0)),
                  .keeps = in.pair("keeps", 0, 100, DVec2(0)),
                  .weapon = in.reference("weapon", rules.weapons, "weapon", true),
                  .drops = read_amounts(in, "drops", rules)};
  if (in.has("brood")) {
    species.brood = in.object("brood", [&](Entry& brood) {
      return Species::Brood{brood.reference("enemy", rules.enemies, "earlier enemy"), brood.whole("count", {}, 1, 20),
                            brood.ticks("every")};
    });
  }
  return species;
}

Waves read_waves(Entry& in, const Rules& rules) {
  return {.day = in.ticks("day"),
          .night = in.ticks("night"),
          .at_start = in.whole("at_start"),
          .at_dusk = in.pair("at_dusk", 0, 1000),
          .day_gap = in.ticks("day_gap"),
          .night_gap = in.ticks("night_gap"),
          .quickening = in.number("quickening", {}, 0.1, 1),
          .toughening = in.number("toughening", {}, 1, 2),
          .day_most = in.whole("day_most"),
          .night_most = in.whole("night_most"),
          .distance = in.pair("distance", 1, 80),
          .boss = in.reference("boss", rules.enemies, "enemy"),
          .boss_night = in.whole("boss_night", {}, 1)};
}

Upgrade read_upgrade(Entry& in, const Rules& rules) {
  const auto factor = [&](const char* key) { return in.number(key, 1, 0.1, 10); };
  return {in.text("label"),
          in.text("text"),
          in.text("icon"),
          in.number("health", 0),
          {factor("damage"), factor("speed"), factor("blast"), factor("mining"), factor("turret_cooldown"),
           factor("magnet")},
          read_amounts(in, "gives", rules)};
}

void read_rules(Entry& top, Rules& rules) {
  const auto with_rules = [&](auto read) { return [&rules, read](Entry& in) { return read(in, rules); }; };
  rules.items = top.list("items", [](Entry& in) {
    return Item{in.text("name"), in.text("label"), in.whole("start", 0), in.flag("shown")};
  });
  rules.hero = top.object("hero", with_rules(read_hero));
  rules.weapons = top.list("weapons", read_weapon);
  rules.hotbar = top.list("hotbar", with_rules(read_slot), 1, 10);
  rules.turret = top.object("turret", [&](Entry& in) {
    return TurretRules{in.reference("weapon", rules.weapons, "weapon"), in.number("health", {}, 1),
                       in.number("range", {}, 1, 100), in.whole("rounds"), read_blast(in)};
  });
  rules.blocks = top.list("blocks", [&](Entry& in) {
    return Block{in.text("material"), read_amounts(in, "drops", rules), read_amounts(in, "one_of", rules),
                 in.number("ignites", 0, 0, 16)};
  });
  const auto read_recipe = [&](Entry& in) {
    return Recipe{in.object("makes", with_rules(read_amount)), read_amounts(in, "from", rules)};
  };
  rules.recipes = top.list("recipes", read_recipe, 0, 12);
  // One by one, since each may name those before it.
  top.list("enemies", [&](Entry& in) { return rules.enemies.emplace_back(read_species(in, rules)).name; }, 1);
  rules.waves = top.object("waves", with_rules(read_waves));
  rules.upgrades = top.list("upgrades", with_rules(read_upgrade), 3);
}

}  // namespace

Result<Rules> Rules::parse(std::string_view text) {
  if (text.size() > max_bytes) return fail("rules are at most {} bytes", max_bytes);
  Json json;
  try {
    json = Json::parse(text, [](int depth, Json::parse_event_t, const Json&) { return depth < 16; }, true, true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    return fail("{}", message.substr(message.find("] ") + 2));
  }
  Rules rules{.text = std::string(text)};
  std::optional<Error> error;
  {
    Entry top(json, "", error);
    read_rules(top, rules);
  }
  if (error) return std::unexpected(*error);
  return rules;
}

const Block* Rules::block(std::string_view material) const {
  const auto found = std::ranges::find(blocks, material, &Block::material);
  return found != blocks.end() ? &*found : nullptr;
}

Result<int> Rules::item(std::string_view name) const { return index_of(items, "item", name); }
Result<int> Rules::species(std::string_view name) const { return index_of(enemies, "enemy", name); }

}  // namespace holdout

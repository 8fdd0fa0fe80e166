#include "talus/host/commands.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "host/json_text.hpp"

namespace talus {
namespace {

using Json = nlohmann::json;

constexpr int max_depth = 16;

Result<Json> parse_object(std::string_view line) {
  std::vector<std::string> keys;
  std::optional<Error> error;
  const auto inspect = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > max_depth) error = Error{format_text("malformed command: nested more than {} deep", max_depth)};
    if (depth == 1 && event == Json::parse_event_t::key) keys.push_back(value.get<std::string>());
    return depth <= max_depth;
  };
  Json object;
  try {
    object = Json::parse(line, inspect);
  } catch (const Json::out_of_range&) {
    return fail("a number is too large to be finite");
  } catch (const Json::exception& exception) {
    const std::string_view what = exception.what();
    const std::size_t place = what.find("column");
    return fail("malformed JSON at {}", what.substr(place == std::string_view::npos ? 0 : place, 240));
  }
  if (error) return std::unexpected(*error);
  if (!object.is_object()) return fail(R"(a command is a JSON object, such as {{"do": "status"}})");
  std::ranges::sort(keys);
  if (const auto twice = std::ranges::adjacent_find(keys); twice != keys.end()) {
    return fail("the field \"{}\" is given twice", *twice);
  }
  return object;
}

}  // namespace

std::string quote_json(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

Reply Reply::failure(const Error& error) {
  return {Message().add("ok", false).add("error", error.message).json(), error};
}

void CommandRegistry::add(Command command) {
  std::erase_if(commands_, [&](const Command& known) { return known.name == command.name; });
  commands_.push_back(std::move(command));
}

Reply CommandRegistry::execute(std::string_view line, const Runner& runner) const {
  const Result<Message> result = dispatch(line, runner);
  if (result) return {Message().add("ok", true).append(*result).json(), std::nullopt};
  return Reply::failure(result.error());
}

Result<Message> CommandRegistry::dispatch(std::string_view line, const Runner& runner) const {
  auto object = parse_object(line);
  TALUS_TRY(object);
  const auto name = object->find("do");
  if (name == object->end() || !name->is_string()) return fail("the field \"do\" must name a command");
  const auto& wanted = name->get_ref<const std::string&>();
  const auto command = std::ranges::find(commands_, wanted, &Command::name);
  if (command == commands_.end()) {
    std::vector<std::string> names;
    names.reserve(commands_.size());
    for (const Command& known : commands_) names.push_back(known.name);
    return fail("unknown command \"{}\"{}", wanted, suggest(wanted, names));
  }
  object->erase(name);

  Fields fields(*object);
  for (const std::string& key : fields.keys()) {
    if (command->any_fields || std::ranges::find(command->fields, key) != command->fields.end()) continue;
    return fail("{}: unknown field \"{}\"{}", command->name, key, suggest(key, command->fields));
  }
  Result<Message> result = runner ? runner(*command, fields) : command->run(fields);
  if (!result) return fail("{}: {}", command->name, result.error().message);
  return result;
}

}  // namespace talus

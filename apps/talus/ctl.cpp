#include "ctl.hpp"

#include <algorithm>
#include <cmath>

#include "numbers.hpp"
#include "talus/gen/json.hpp"
#include "talus/host/message.hpp"
#include "talus/host/remote.hpp"

namespace talus {
namespace {

constexpr double default_query_radius = 1000;  // Metres.

// The words after a form's name: its numbers come first.
struct Arguments {
  explicit Arguments(std::span<const std::string> all) : given(all), words(all) {
    for (; !words.empty(); words = words.subspan(1)) {
      const std::optional<double> number = parse_number<double>(words.front());
      if (!number) break;
      numbers.push_back(*number);
    }
  }

  std::span<const std::string> given;
  std::span<const std::string> words;
  std::vector<double> numbers;
};

using Built = std::optional<Message>;

Built around(const char* name, const Arguments& arguments, std::size_t most_numbers, std::size_t most_words) {
  const auto& [given, words, numbers] = arguments;
  if (numbers.size() == 1 || numbers.size() > most_numbers || words.size() > most_words) return std::nullopt;
  Message command = Message::command(name).add("radius", numbers.size() > 2 ? numbers[2] : default_query_radius);
  if (!numbers.empty()) command.add("at", DVec3(numbers[0], 0, numbers[1]));
  if (numbers.size() > 3) command.add("step", numbers[3]);
  return words.empty() ? command : command.add("kind", words[0]);
}

Built goto_form(const Arguments& arguments) {
  const std::vector<double>& numbers = arguments.numbers;
  if (!arguments.words.empty() || (numbers.size() != 3 && numbers.size() != 6)) return std::nullopt;
  Message command = Message::command("goto").add("at", DVec3(numbers[0], numbers[1], numbers[2]));
  return numbers.size() == 3 ? command : command.add("look", DVec3(numbers[3], numbers[4], numbers[5]));
}

Built portal_form(const Arguments& arguments) {
  if (arguments.given.size() > 1) return std::nullopt;
  if (arguments.given.empty()) return Message::command("portal");
  return arguments.given[0] == "close" ? Message::command("portal").add("open", false)
                                       : Message::command("portal").add("level", arguments.given[0]);
}

// A word that is not JSON is text.
Built set_form(const Arguments& arguments) {
  if (arguments.given.size() != 2) return std::nullopt;
  const std::string& value = arguments.given[1];
  const bool is_json = value.find_first_of("[{\"") == 0 || gen::Json::parse(value, "");
  return Message::command("level_set")
      .add("path", arguments.given[0])
      .add("text", is_json ? value : gen::json_quoted(value));
}

Built one_word(const char* name, const char* key, const Arguments& arguments) {
  return arguments.given.size() == 1 ? Built(Message::command(name).add(key, arguments.given[0])) : std::nullopt;
}

struct ShortForm {
  std::string_view usage;
  Built (*build)(const Arguments&);
};

constexpr std::array<ShortForm, 9> short_forms{{
    {"goto X Y Z [DX DY DZ]", goto_form},
    {"shot PATH", [](const Arguments& given) { return one_word("shot", "file", given); }},
    {"markers [X Z [RADIUS]] [KIND]", [](const Arguments& given) { return around("markers", given, 3, 1); }},
    {"ribbons [X Z [RADIUS]]", [](const Arguments& given) { return around("ribbons", given, 3, 0); }},
    {"scan [X Z [RADIUS [STEP]]]", [](const Arguments& given) { return around("scan", given, 4, 0); }},
    {"portal [LEVEL|close]", portal_form},
    {"world N",
     [](const Arguments& given) {
       return given.numbers.size() == 1 && given.words.empty()
                  ? Built(Message::command("travel").add("world", given.numbers[0]))
                  : std::nullopt;
     }},
    {"get PATH", [](const Arguments& given) { return one_word("level_get", "path", given); }},
    {"set PATH VALUE", set_form},
}};

}  // namespace

std::string ctl_forms() {
  std::string text = "COMMAND is a JSON object, the name of a command with no fields, such as status, or one of:";
  for (const ShortForm& form : short_forms) text += format_text("\n  {}", form.usage);
  return text;
}

Result<std::string> ctl_command(std::span<const std::string> words) {
  if (words.empty()) return fail("no command is given. {}", ctl_forms());
  if (words[0].starts_with('{')) {
    std::string line;
    for (const std::string& word : words) line += word + ' ';
    std::ranges::replace(line, '\n', ' ');
    return line;
  }
  for (const auto& [usage, build] : short_forms) {
    if (usage.substr(0, usage.find(' ')) != words[0]) continue;
    const Built command = build(Arguments(words.subspan(1)));
    return command ? Result<std::string>(command->json()) : fail("usage: talus ctl SOCKET {}", usage);
  }
  if (words.size() > 1) return fail("\"{}\" has no short form. {}", words[0], ctl_forms());
  return Message::command(words[0]).json();
}

Result<> send_command(const std::string& socket, const std::string& command) {
  const Result<std::string> reply = ask_remote(socket, command);
  TALUS_TRY(reply);
  fmt::print("{}\n", *reply);
  const bool is_ok = reply->starts_with(R"({"ok": true)");
  if (is_ok && !reply->contains(R"("problem")")) return {};
  const auto fields = gen::Json::parse(*reply, socket);
  if (is_ok) {
    const gen::Json* problem = fields ? fields->find("problem") : nullptr;
    return problem == nullptr ? Result<>() : fail("the change is kept, but the level does not open: {}", problem->text);
  }
  const gen::Json* error = fields ? fields->find("error") : nullptr;
  return fail("{}", error != nullptr ? error->text : "the reply is not one of Talus's");
}

}  // namespace talus



#include <algorithm>
#include <charconv>

#include "formats/bytes.hpp"
#include "formats/rules.hpp"
#include "talus/core/detail/toml.hpp"

namespace talus::formats {
namespace {

std::optional<int> whole_number(std::string_view text, int base = 10) {
  unsigned value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  return error == std::errc() && end == text.data() + text.size() && value < 1U << 24 ? std::optional<int>(value)
                                                                                      : std::nullopt;
}

// Split at white space. A word with % stands for sixteen, one for each dye in the order of the legacy data values.
std::vector<std::string> block_words(std::string_view text) {
  constexpr std::array dyes{"white",      "orange", "magenta", "light_blue", "yellow", "lime",  "pink", "gray",
                            "light_gray", "cyan",   "purple",  "blue",       "brown",  "green", "red",  "black"};
  std::vector<std::string> words;
  for (std::size_t end = 0, begin = 0; (begin = text.find_first_not_of(" \t\r\n", end)) != std::string_view::npos;) {
    end = text.find_first_of(" \t\r\n", begin);
    const std::string word(text.substr(begin, end - begin));
    if (!word.contains('%')) words.push_back(word);
    for (std::size_t i = 0; word.contains('%') && i < dyes.size(); ++i)
      words.push_back(std::string(word).replace(word.find('%'), 1, dyes[i]));
  }
  return words;
}

}  // namespace

// Keeps the first error.
class Rules::Parser {
 public:
  Parser(Rules& rules, const std::string& file) : rules_(rules), file_(file) {}

  Result<> read(const toml::table& top) {
    for (const auto& [key, node] : top) read_key(key.str(), node);
    if (error_) return std::unexpected(*error_);
    return {};
  }

 private:
  void refuse(const toml::node& node, std::string_view cause) {
    if (!error_) error_ = fail("{}:{}: {}", file_, node.source().begin.line, cause).error();
  }
  void refuse_key(const toml::node& node, std::string_view key, const std::vector<std::string>& known) {
    refuse(node, format_text("unknown key \"{}\"{}", printable(key), suggest(printable(key), known)));
  }

  std::string text(const toml::node& node, std::string_view what) {
    const std::string value = node.value_or(std::string());
    if (value.find_first_not_of(" \t\r\n") == std::string::npos)
      refuse(node, format_text("{} must be a string that is not empty", what));
    return value;
  }

  Rgb color(const toml::node& node, std::string_view hex) {
    const auto value = hex.size() == 7 && hex[0] == '#' ? whole_number(hex.substr(1), 16) : std::nullopt;
    if (!value) refuse(node, format_text(R"(a colour is written "#rrggbb", not "{}")", printable(hex)));
    return value.value_or(0);
  }

  template <class Read>
  void for_each_entry(const toml::node& node, std::string_view what, const Read& read_entry) {
    if (!node.is_table()) return refuse(node, format_text("\"{}\" must be a table", what));
    for (const auto& [key, value] : *node.as_table()) read_entry(key.str(), value);
  }

  // The narrowest range wins where they overlap: a table's keys have no order.
  void read_ranges(const toml::node& table, std::string_view what, std::map<int, std::string>& materials) {
    std::multimap<int, std::pair<int, std::string>, std::greater<>> by_width;
    for_each_entry(table, what, [&](std::string_view key, const toml::node& node) {
      const int first = whole_number(key.substr(0, key.find('-'))).value_or(0);
      const int last = whole_number(key.substr(key.find('-') + 1)).value_or(0);
      if (first < 1 || last < first || last > 255)
        return refuse(node,
                      format_text(R"("{}" is not an index from 1 to 255, or a range such as "9-24")", printable(key)));
      by_width.insert({last - first, {first, text(node, "a material")}});
    });
    for (const auto& [width, range] : by_width) {
      for (int index = range.first; index <= range.first + width; ++index) materials[index] = range.second;
    }
  }

  void read_block(const toml::node& table) {
    BlockRule& rule = rules_.blocks_.emplace_back();
    for_each_entry(table, "blocks", [&](std::string_view key, const toml::node& node) {
      if (key == "match") {
        rule.patterns = block_words(text(node, "\"match\""));
      } else if (key == "color") {
        rule.color = color(node, text(node, "\"color\""));
      } else if (key == "material") {
        rule.material = text(node, "\"material\"");
      } else if (key == "glow") {
        rule.glow = static_cast<float>(node.value_or(-1.0));
        if (!(*rule.glow >= 0 && *rule.glow <= 100)) refuse(node, "\"glow\" must be a number from 0 to 100");
      } else {
        refuse_key(node, key, {"match", "color", "material", "glow"});
      }
    });
    if (rule.patterns.empty()) refuse(table, "a block needs \"match\"");
  }

  void read_key(std::string_view key, const toml::node& node) {
    if (key == "default") {
      rules_.default_material_ = text(node, "\"default\"");
    } else if (key == "unknown_color") {
      rules_.unknown_color_ = color(node, text(node, "\"unknown_color\""));
    } else if (key == "teardown") {
      if (!node.is_boolean()) refuse(node, "\"teardown\" must be true or false");
      rules_.teardown_ = node.value_or(false);
    } else if (key == "palette" || key == "teardown_rows") {
      read_ranges(node, key, key == "palette" ? rules_.by_index_ : rules_.teardown_rows_);
    } else if (key == "colors") {
      for_each_entry(node, key, [&](std::string_view hex, const toml::node& material) {
        rules_.by_color_[color(material, hex)] = text(material, "a material");
      });
    } else if (key == "blocks") {
      if (!node.is_array()) return refuse(node, "\"blocks\" must be a list of tables");
      for (const toml::node& block : *node.as_array()) read_block(block);
    } else if (key == "legacy") {
      for_each_entry(node, key, [&](std::string_view id, const toml::node& names) {
        if (whole_number(id).value_or(4096) >= 4096)
          refuse(names, format_text("\"{}\" is not a block id below 4096", printable(id)));
        const std::vector<std::string> words = block_words(text(names, "a block's name"));
        if (!error_) rules_.legacy_[*whole_number(id)] = words;
      });
    } else if (key == "paints") {
      rules_.paints_ = block_words(text(node, "\"paints\""));
    } else {
      refuse_key(
          node, key,
          {"default", "unknown_color", "teardown", "palette", "teardown_rows", "colors", "blocks", "legacy", "paints"});
    }
  }

  Rules& rules_;
  const std::string& file_;
  std::optional<Error> error_;
};

Result<> Rules::add(std::string_view text, const std::string& file) {
  const toml::parse_result parsed = toml::parse(text);
  if (!parsed) return fail("{}:{}: {}", file, parsed.error().source().begin.line, parsed.error().description());
  return Parser(*this, file).read(parsed.table());
}

}  // namespace talus::formats

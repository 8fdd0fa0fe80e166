#include <cctype>
#include <charconv>
#include <unordered_map>

#include "gpu/recipe.hpp"

namespace talus::gpu {
namespace {

// Words, numbers and single marks, without the comments.
std::vector<std::string_view> tokens_of(std::string_view wgsl) {
  const auto is_letter = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; };
  std::vector<std::string_view> tokens;
  for (std::size_t at = 0; at < wgsl.size();) {
    std::size_t end = at + 1;
    if (wgsl.substr(at, 2) == "//") {
      end = wgsl.find('\n', at);
    } else if (std::isspace(static_cast<unsigned char>(wgsl[at])) == 0) {
      while (is_letter(wgsl[at]) && end < wgsl.size() && is_letter(wgsl[end])) ++end;
      tokens.push_back(wgsl.substr(at, end - at));
    }
    at = end;
  }
  return tokens;
}

struct Use {
  std::string_view name;
  bool is_call = false;  // Or it is a variable, which may share the name of a function.
};

struct Declarations {
  std::unordered_map<std::string_view, std::vector<Use>> names_in_function;
  std::unordered_map<std::string_view, unsigned> bindings;
};

Declarations declarations_in(const std::vector<std::string_view>& tokens) {
  Declarations found;
  std::vector<Use>* names = nullptr;
  std::optional<unsigned> binding;
  int depth = 0;
  for (std::size_t i = 1; i + 2 < tokens.size(); ++i) {
    const std::string_view token = tokens[i];
    if (token == "{") {
      ++depth;
    } else if (token == "}") {
      if (--depth == 0) names = nullptr;
    } else if (depth > 0) {
      if (names != nullptr && tokens[i - 1] != ".") names->push_back({token, tokens[i + 1] == "("});
    } else if (token == "fn") {
      names = &found.names_in_function[tokens[i + 1]];
    } else if (token == "binding" && tokens[i - 1] == "@") {
      std::from_chars(tokens[i + 2].data(), tokens[i + 2].data() + tokens[i + 2].size(), binding.emplace());
    } else if (token == ":" && binding) {
      found.bindings[tokens[i - 1]] = *binding;
      binding.reset();
    }
  }
  return found;
}

}  // namespace

std::uint64_t bindings_used(std::string_view wgsl) {
  std::vector<std::string_view> tokens = tokens_of(wgsl);
  tokens.insert(tokens.begin(), ";");
  tokens.insert(tokens.end(), 2, ";");
  Declarations declared = declarations_in(tokens);
  std::uint64_t used = 0;
  for (std::vector<Use> pending{{"main", true}}; !pending.empty();) {
    const auto [name, is_call] = pending.back();
    pending.pop_back();
    if (const auto binding = declared.bindings.find(name); binding != declared.bindings.end() && binding->second < 64)
      used |= std::uint64_t{1} << binding->second;
    if (!is_call) continue;
    if (const auto function = declared.names_in_function.extract(name))
      pending.insert(pending.end(), function.mapped().begin(), function.mapped().end());
  }
  return used;
}

}  // namespace talus::gpu

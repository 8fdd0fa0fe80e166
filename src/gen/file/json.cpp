#include "talus/gen/json.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "gen/file/source_text.hpp"

namespace talus::gen {
namespace {

constexpr std::size_t max_syntax_message_bytes = 300;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

// Receives the library's events, and follows them through the text to learn where each token stands.
class TreeReader final : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit TreeReader(std::string_view text) : text_(text), at_(text.starts_with(byte_order_mark) ? 3 : 0) {}

  bool null() override { return scalar(Json::Type::null, 0); }
  bool boolean(bool value) override { return scalar(Json::Type::flag, value ? 1 : 0); }
  bool number_integer(std::int64_t value) override { return scalar(Json::Type::number, static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) override { return scalar(Json::Type::number, static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*text*/) override { return scalar(Json::Type::number, value); }
  bool string(std::string& value) override { return scalar(Json::Type::text, 0, std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Json::Type::object); }
  bool start_array(std::size_t /*size*/) override { return open(Json::Type::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    key_start_ = pass_token();
    key_ = std::move(name);
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    std::string_view message = error.what();
    // The library's name for the error, and its own account of the place.
    message.remove_prefix(message.find(message.contains("parse error at") ? ": " : "] ") + 2);
    at_ = std::max<std::size_t>(position, 1) - 1;
    cause = shortened(message, max_syntax_message_bytes);
    return false;
  }

  std::size_t position() const { return at_; }

  Json root;
  std::string cause;

 private:
  // Returns where the next token starts.
  std::uint32_t pass_token() {
    at_ = skip_separators(text_, at_);
    const std::size_t begin = at_;
    if (text_[begin] == '"') {
      for (++at_; text_[at_] != '"';) at_ += text_[at_] == '\\' ? 2 : 1;
      ++at_;
    } else if (std::string_view("{}[]").contains(text_[begin])) {
      ++at_;
    } else {
      at_ = std::min(text_.find_first_of(" \t\r\n,]}/", at_), text_.size());
    }
    return begin;
  }

  Json* add(Json::Type type) {
    if (++count_ > Json::max_values) {
      cause = format_text("it has more than the limit of {} values", Json::max_values);
      return nullptr;
    }
    Json& value = open_.empty() ? root : open_.back()->items.emplace_back();
    value.type = type;
    value.start = value.begin = pass_token();
    value.end = at_;
    if (!open_.empty() && open_.back()->type == Json::Type::object) {
      value.key = std::exchange(key_, {});
      value.start = key_start_;
    }
    return &value;
  }

  bool scalar(Json::Type type, double number, std::string text = {}) {
    Json* value = add(type);
    if (value == nullptr) return false;
    value->number = number;
    value->text = std::move(text);
    return true;
  }

  bool open(Json::Type type) {
    if (std::ssize(open_) == Json::max_depth) {
      cause = format_text("it is nested deeper than the limit of {} lists and objects", Json::max_depth);
      return false;
    }
    open_.push_back(add(type));
    return open_.back() != nullptr;
  }

  bool close() {
    open_.back()->end = pass_token() + 1;
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  std::size_t at_;
  std::size_t count_ = 0;
  std::vector<Json*> open_;
  std::string key_;
  std::uint32_t key_start_ = 0;
};

}  // namespace

std::size_t skip_separators(std::string_view text, std::size_t at, std::string_view separators) {
  while (true) {
    at = std::min(text.find_first_not_of(separators, at), text.size());
    if (!text.substr(at).starts_with('/')) return at;
    at = text[at + 1] == '*' ? text.find("*/", at + 2) + 2 : text.find_first_of("\r\n", at);
  }
}

Result<Json> Json::parse(std::string_view text, const std::string& file) {
  // The library takes a zero byte for the end of the text.
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos)
    return fail("{}:{}: it has a zero byte; a level must be UTF-8 text, not UTF-16, a model or a save", file,
                line_at(text, zero));
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) return fail("{}:1: it is empty", file);
  TreeReader reader(text);
  if (nlohmann::json::sax_parse(text, &reader, nlohmann::json::input_format_t::json, true, /*ignore_comments=*/true))
    return std::move(reader.root);
  return fail("{}:{}: {}", file, line_at(text, reader.position()), reader.cause);
}

const Json* Json::find(std::string_view wanted) const {
  if (type != Type::object) return nullptr;
  const auto found = std::find_if(items.rbegin(), items.rend(), [&](const Json& item) { return item.key == wanted; });
  return found == items.rend() ? nullptr : &*found;
}

std::string json_quoted(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += static_cast<unsigned char>(c) < ' ' ? format_text("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
  }
  return result + '"';
}

}  // namespace talus::gen

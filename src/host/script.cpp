#include <istream>
#include <ostream>

#include "talus/host/host.hpp"

namespace talus {

int run_script(Host& host, std::istream& script, std::string_view name, std::ostream& replies, std::ostream& errors) {
  return run_script([&](std::string_view line) { return host.execute(line); }, script, name, replies, errors);
}

int run_script(const std::function<Reply(std::string_view line)>& execute, std::istream& script, std::string_view name,
               std::ostream& replies, std::ostream& errors) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  int failures = 0;
  std::string text;
  for (int number = 1; std::getline(script, text); ++number) {
    std::string_view line = text;
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    const std::size_t first = line.find_first_not_of(" \t\r");
    if (first == std::string_view::npos || line[first] == '#') continue;

    // UTF-16 cannot be told apart line by line, and would otherwise give one baffling error for each.
    const bool wide =
        number == 1 && (line.starts_with("\xFF\xFE") || line.starts_with("\xFE\xFF") || line.find('\0') < 2);
    const Reply reply = wide ? Reply::failure({"the script is UTF-16: save it as UTF-8"}) : execute(line);
    replies << reply.json << '\n' << std::flush;
    if (reply.error) {
      errors << name << ':' << number << ": " << reply.error->message << '\n';
      ++failures;
    }
    if (wide) break;
  }
  return failures;
}

}  // namespace talus

#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "talus/core/error.hpp"

// How the browser back ends reach the page. The program runs on workers, which may block; the page's thread runs only
// the services in web/site/runtime/, and never waits for the program.
namespace talus {

/// A call of a service, which starts at once. The calls of one thread start in order.
class PageCall {
 public:
  /// `method` is "SERVICE.METHOD", and `arguments` are JSON values with commas between them.
  explicit PageCall(std::string_view method, std::string_view arguments = {}, std::string bytes = {});

  bool answered() const;
  /// Blocks until the answer comes, and gives it away: the bytes or text returned, or the message thrown.
  Result<std::string> take();

  struct State;

 private:
  std::shared_ptr<State> state_;
};

inline Result<std::string> ask_page(std::string_view method, std::string_view arguments = {}, std::string bytes = {}) {
  return PageCall(method, arguments, std::move(bytes)).take();
}

/// As `ask_page`, for what only a mistake of ours can make fail.
std::string demand_of_page(std::string_view method, std::string_view arguments = {}, std::string bytes = {});

/// Starts a call whose answer nobody needs.
inline void tell_page(std::string_view method, std::string_view arguments = {}, std::string bytes = {}) {
  [[maybe_unused]] const PageCall call(method, arguments, std::move(bytes));
}

/// `text` as a JSON string.
std::string quoted_for_page(std::string_view text);

}  // namespace talus

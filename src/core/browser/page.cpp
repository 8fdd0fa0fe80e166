#include "talus/core/detail/page.hpp"

#include <emscripten/em_macros.h>
#include <emscripten/threading.h>

#include <atomic>
#include <cmath>
#include <cstdio>

namespace talus {

struct PageCall::State {
  std::string request;
  std::string bytes;
  std::string answer;
  bool failed = false;
  std::atomic<std::uint32_t> answered = 0;
  std::shared_ptr<State> held_by_page;
};

extern "C" {

// In web/imports.js.
void talus_call_page(PageCall::State* call, const char* request, std::size_t request_size, const char* bytes,
                     std::size_t size);

// The page's thread calls these two, and writes the answer in between.
EMSCRIPTEN_KEEPALIVE char* talus_answer_room(PageCall::State* call, std::size_t size) {
  call->answer.resize(size);
  return call->answer.data();
}

EMSCRIPTEN_KEEPALIVE void talus_answer(PageCall::State* call, int failed) {
  const std::shared_ptr<PageCall::State> last_hold = std::move(call->held_by_page);
  call->failed = failed != 0;
  call->answered = 1;
  emscripten_futex_wake(&call->answered, 1);
}
}

PageCall::PageCall(std::string_view method, std::string_view arguments, std::string bytes)
    : state_(std::make_shared<State>()) {
  State& call = *state_;
  call.request = format_text(R"(["{}"{}{}])", method, arguments.empty() ? "" : ",", arguments);
  call.bytes = std::move(bytes);
  call.held_by_page = state_;
  talus_call_page(&call, call.request.data(), call.request.size(), call.bytes.data(), call.bytes.size());
}

bool PageCall::answered() const { return state_->answered != 0; }

Result<std::string> PageCall::take() {
  TALUS_ASSERT(!emscripten_is_main_browser_thread());
  while (!answered()) emscripten_futex_wait(&state_->answered, 0, INFINITY);
  if (state_->failed) return std::unexpected(Error{std::move(state_->answer)});
  return std::move(state_->answer);
}

std::string demand_of_page(std::string_view method, std::string_view arguments, std::string bytes) {
  Result<std::string> answer = ask_page(method, arguments, std::move(bytes));
  if (!answer) fmt::print(stderr, "talus: {}: {}\n", method, answer.error().message);
  TALUS_ASSERT(answer.has_value());
  return std::move(*answer);
}

std::string quoted_for_page(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ') {
      quoted += format_text("\\u{:04x}", static_cast<int>(letter));
    } else {
      quoted += letter;
    }
  }
  return quoted += '"';
}

}  // namespace talus

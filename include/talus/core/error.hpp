#pragma once

#include <expected>
#include <string>
#include <utility>

#include "talus/core/text.hpp"

namespace talus {

/// Bad input. The message names the place and the cause, and is fit to show to a user.
struct Error {
  std::string message;
};

template <class T = void>
using Result = std::expected<T, Error>;

template <class... Args>
std::unexpected<Error> fail(fmt::format_string<Args...> pattern, Args&&... arguments) {
  return std::unexpected(Error{format_text(pattern, std::forward<Args>(arguments)...)});
}

[[noreturn]] void assertion_failed(const char* condition, const char* file, int line);
/// Stops the program as TALUS_ASSERT does, for a mistake that needs words.
[[noreturn]] void misused(const std::string& how);

}  // namespace talus

/// Stops the program at misuse by a programmer, in every build.
#define TALUS_ASSERT(condition) ((condition) ? void() : ::talus::assertion_failed(#condition, __FILE__, __LINE__))

/// Returns the error of a Result from the enclosing function.
#define TALUS_TRY(result)                                                         \
  do {                                                                            \
    if (auto&& tried = (result); !tried) return ::std::unexpected(tried.error()); \
  } while (false)

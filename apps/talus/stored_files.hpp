#pragma once

#include <string>

#include "talus/core/error.hpp"

namespace talus {

/// `talus info`: one JSON object, or a line for each of its fields.
Result<> print_info(const std::string& file, bool as_json);

/// `talus replay --verify`. `threads` is as for `talus run`.
Result<> verify_replay(const std::string& file, int threads);

}  // namespace talus

#pragma once

#include <string>
#include <string_view>

namespace talus {

/// A JSON string. Bytes that are not UTF-8 are replaced.
std::string quote_json(std::string_view text);

}  // namespace talus

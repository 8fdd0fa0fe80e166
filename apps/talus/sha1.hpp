#pragma once

#include <string>
#include <string_view>

namespace talus {

/// As 40 hexadecimal digits (FIPS 180-4). It only recognises a file; it is no defence against a forger.
std::string sha1_of(std::string_view bytes);

}  // namespace talus

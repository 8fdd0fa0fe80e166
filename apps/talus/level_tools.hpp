#pragma once

#include <string>

#include "talus/core/error.hpp"

namespace talus {

/// `talus check`. `materials` is a folder of material files, or empty.
Result<> check_file(const std::string& file, const std::string& materials);

/// `talus schema`.
Result<> print_schema(bool as_markdown);

}  // namespace talus

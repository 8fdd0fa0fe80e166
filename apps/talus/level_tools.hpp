#pragma once

#include <string>

#include "talus/core/error.hpp"

namespace talus {

/// `talus check`. `materials` is a folder of material files, or empty.
Result<> check_file(const std::string& file, const std::string& materials);

/// For `talus edit`: writes an empty level, if `file` ends in .json and is not there.
Result<> start_level_if_missing(const std::string& file);

/// `talus schema`.
Result<> print_schema(bool as_markdown);

}  // namespace talus

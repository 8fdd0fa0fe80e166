#pragma once

#include <string>
#include <vector>

#include "talus/world/model.hpp"

namespace talus {

void print_warning(const std::string& warning);
void print_warnings(const std::vector<std::string>& warnings);

/// Prints a line on standard error for each second that one piece of work goes on.
Progress progress_on_terminal();

}  // namespace talus

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "talus/core/error.hpp"

namespace talus {

/// The instruction sets that this build has kernels for and this processor runs, best first ("AVX2", "SSE4", ...).
std::vector<std::string> simd_targets();

/// Makes every kernel in the process use one of `simd_targets()`, or the best again if `name` is empty. Results are
/// the same on all of them. Call it while no kernel runs.
Result<> use_simd_target(std::string_view name);

}  // namespace talus

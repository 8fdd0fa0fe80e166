#include <hwy/targets.h>

#include "talus/core/simd.hpp"

// Highway's compiled library, which has the original, is not available for WebAssembly.
void hwy::Abort(const char* file, int line, const char* format, ...) { talus::assertion_failed(format, file, line); }

namespace talus {

std::vector<std::string> simd_targets() { return {hwy::TargetName(HWY_STATIC_TARGET)}; }

Result<> use_simd_target(std::string_view name) {
  if (name.empty() || name == simd_targets().front()) return {};
  return fail("a browser has no SIMD target \"{}\"{}", name, suggest(name, simd_targets()));
}

}  // namespace talus

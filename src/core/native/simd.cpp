#include "talus/core/simd.hpp"

#include <hwy/targets.h>

namespace talus {
namespace {

// What the processor runs. Highway's own list shrinks once a target is chosen, so it is read only once.
const std::vector<std::int64_t>& runnable_targets() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

}  // namespace

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const std::int64_t target : runnable_targets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

Result<> use_simd_target(std::string_view name) {
  std::int64_t chosen = 0;
  for (const std::int64_t target : runnable_targets()) {
    if (name == hwy::TargetName(target)) chosen = target;
  }
  if (chosen == 0 && !name.empty()) {
    return fail("this machine has no SIMD target \"{}\"{}", name, suggest(name, simd_targets()));
  }
  hwy::SetSupportedTargetsForTest(chosen);
  return {};
}

}  // namespace talus

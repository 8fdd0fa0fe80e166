#include "gpu/native/software_driver.hpp"

#include <cstdlib>
#include <string>
#include <vector>

#ifdef __linux__
#include <unistd.h>
#endif

namespace talus::gpu {
namespace {

constexpr const char* driver_variable = "VK_DRIVER_FILES";

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0';
}

#ifdef __linux__
std::vector<std::string> manifests() {
  std::vector<std::string> paths;
  std::string program(4096, '\0');
  if (readlink("/proc/self/exe", program.data(), program.size()) > 0) {
    const std::string folder = program.substr(0, program.rfind('/') + 1);
    for (const char* place : {"", "../share/vulkan/icd.d/"}) {
      paths.push_back(folder + place + "lvp_icd." TALUS_PROCESSOR ".json");
    }
  }
  paths.emplace_back(TALUS_LAVAPIPE_MANIFEST);
  return paths;
}
#endif

}  // namespace

bool driver_is_chosen() { return is_set(driver_variable) || is_set("VK_ICD_FILENAMES"); }

bool try_software_drivers([[maybe_unused]] const std::function<bool()>& attempt) {
#ifdef __linux__
  for (const std::string& manifest : manifests()) {
    if (access(manifest.c_str(), R_OK) != 0) continue;
    // The environment is the only way to name a driver to the loader through WebGPU.
    setenv(driver_variable, manifest.c_str(), 1);
    const bool worked = attempt();
    unsetenv(driver_variable);
    if (worked) return true;
  }
#endif
  return false;
}

}  // namespace talus::gpu

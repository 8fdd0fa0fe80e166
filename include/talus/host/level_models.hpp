#pragma once

#include "talus/world/model.hpp"

namespace talus {

/// For `LevelOptions::load_model`: reads every format that Talus knows. `warnings` may be null, and must outlive it.
ModelLoader level_model_loader(std::vector<std::string>* warnings);

}  // namespace talus

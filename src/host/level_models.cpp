#include "talus/host/level_models.hpp"

#include "talus/formats/model_files.hpp"

namespace talus {

ModelLoader level_model_loader(std::vector<std::string>* warnings) {
  return [warnings](const std::string& path, SourceFiles& sources) {
    return read_model(path, {}, &sources).transform([&](ModelFile file) {
      for (std::size_t i = 0; warnings != nullptr && i < file.warnings.size(); ++i)
        warnings->push_back(path + ": " + file.warnings[i]);
      return std::move(file.model);
    });
  };
}

}  // namespace talus

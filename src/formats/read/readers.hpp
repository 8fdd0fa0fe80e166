#pragma once

#include "formats/rules.hpp"
#include "talus/formats/model_files.hpp"

namespace talus::formats {

struct Nbt;

struct Reading {
  const Rules& rules;
  const ModelOptions& options;
};

using Reader = Result<ModelFile> (*)(std::string_view bytes, const Reading& reading);

/// By a file's first 32 bytes. Null if they are no model's.
Reader reader_for(std::string_view head);
Result<ModelFile> read_any(std::string_view bytes, const Reading& reading);

Result<ModelFile> read_vox(std::string_view bytes, const Reading& reading);
Result<ModelFile> read_qubicle(std::string_view bytes, const Reading& reading);
Result<ModelFile> read_luanti(std::string_view bytes, const Reading& reading);
/// Any of the next four, compressed or not.
Result<ModelFile> read_nbt(std::string_view bytes, const Reading& reading);

Result<ModelFile> read_sponge(const Nbt& root, const Reading& reading);
Result<ModelFile> read_legacy(const Nbt& root, const Reading& reading);
Result<ModelFile> read_litematic(const Nbt& root, const Reading& reading);
Result<ModelFile> read_structure(const Nbt& root, const Reading& reading);

}  // namespace talus::formats

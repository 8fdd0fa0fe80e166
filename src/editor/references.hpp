#pragma once

#include "editor/edit_queue.hpp"

namespace talus::editor {

/// One thing that a field may refer to.
struct Reference {
  std::string json;
  std::string label;
  std::optional<Vec3> color;
};

/// What the document, or the world's materials, hold for a field with this meaning. Nothing if it is no reference.
std::optional<std::vector<Reference>> references_for(gen::Field::Meaning meaning, const gen::LevelDocument& document,
                                                     const Snapshot& world);

/// A few words by which to know an item of a list: its name, note, kind, shape or the like.
std::string title_of(const gen::Json& item);

}  // namespace talus::editor

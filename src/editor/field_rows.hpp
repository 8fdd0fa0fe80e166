#pragma once

#include "editor/edit_queue.hpp"
#include "editor/widgets.hpp"

namespace talus::editor {

/// Draws a part of a level as rows of controls, from nothing but its `Field`s.
class FieldRows {
 public:
  /// It lasts for a frame. `after` runs at the end of each change that it makes.
  FieldRows(EditQueue& queue, const Snapshot& world, Places& places, EditQueue::Change after = {})
      : queue_(queue), world_(world), places_(places), after_(std::move(after)) {}

  /// The keys of the object at `pointer`.
  void members(std::span<const gen::Field> fields, const std::string& pointer);
  /// A label, for a control that the caller draws.
  static void label(const std::string& text, const std::string& about, bool is_given);

 private:
  /// A value's place, and what is there or else its default.
  struct Slot {
    const gen::Field& field;
    std::string pointer;
    const gen::Json* json;
    bool is_given;
  };
  using Write = std::function<void(const std::string& json)>;

  void change(EditQueue::Change make);
  Write writer(const std::string& pointer);
  void row(const Slot& given, const std::string& name, bool is_item);
  void menu(const Slot& slot, bool is_item);
  void inside(const Slot& slot);
  void choice(const Slot& slot);
  void items(const Slot& slot);
  void control(const Slot& slot, const Write& write);
  void tuple(const Slot& slot, const Write& write);
  bool reference(const Slot& slot, const Write& write);
  std::string fresh_item(const Slot& list) const;

  EditQueue& queue_;
  const Snapshot& world_;
  Places& places_;
  EditQueue::Change after_;
};

}  // namespace talus::editor

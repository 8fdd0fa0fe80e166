#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include "talus/core/math.hpp"
#include "talus/gen/json.hpp"

namespace talus::gen {

/// Inclusive.
struct Limits {
  double low = 0;
  double high = 0;
};

/// A key of a level file. The parser, editors, the JSON Schema and the reference page all work from these.
struct Field {
  enum class Type {
    number,
    integer,
    flag,
    text,
    word,    ///< One of `words`.
    list,    ///< Of `members[0]`, with a length within `limits`.
    object,  ///< With `members`.
    choice,  ///< One of the objects in `members`, named by its key `words[0]`.
    either,  ///< Whichever of `members` has the value's JSON type.
    nodes,
    wires
  };
  /// What a value stands for, so that an editor can offer a picker or a menu.
  enum class Meaning { none, color, material_id, physical, prefab, biome, file };

  Field(Type kind, std::string_view key, std::string_view about);
  Field(const Field&);
  Field& operator=(const Field&);
  ~Field();

  /// Makes it optional, with a default given as JSON.
  Field& or_else(std::string_view json);
  Field& or_else(double number);
  /// Makes it optional, with no default. An absent list or object reads as empty.
  Field& optional();
  /// Gives the JSON with which an editor starts it.
  Field& like(std::string_view json);
  /// Takes its default away.
  Field& needed();
  Field& in(std::string_view units);
  Field& means(Meaning what);
  /// Marks it as an addition to the published format.
  Field& own();
  /// Other words then give a warning, and mean the first.
  Field& leniently();
  /// Marks two numbers as the ends of a range, which gives a warning if they are the wrong way round.
  Field& ascending();

  const Field* member(std::string_view key) const;

  Type type;
  std::string name;
  std::string description;
  std::string unit;
  Meaning meaning = Meaning::none;
  Limits limits;
  bool required = true;
  bool is_own = false;
  bool lenient = false;
  bool ascends = false;
  std::string fallback;
  std::string example;
  std::shared_ptr<const Json> fallback_value;
  std::vector<std::string> words;
  std::vector<Field> members;
};

/// Each makes a required field, except where it says otherwise.
namespace field {
using Text = std::string_view;

Field number(Text name, Limits limits, Text about);
/// A number in metres.
Field length(Text name, Limits limits, Text about);
Field integer(Text name, Limits limits, Text about);
/// A list of exactly `count` numbers.
Field numbers(Text name, int count, Limits limits, Text about);
/// Optional.
Field flag(Text name, bool fallback, Text about);
Field text(Text name, Text about);
/// Optional: the first word is the default.
Field word(Text name, std::initializer_list<Text> words, Text about);
/// Linear RGB, up to `brightest`.
Field color(Text name, Text about, double brightest = 1);
Field material(Text name, Text about = "A material id");
Field list(Text name, Limits length, const Field& item, Text about);
Field object(Text name, std::vector<Field> members, Text about);
Field choice(Text name, Text tag, std::vector<Field> cases, Text about);
Field either(Text name, std::vector<Field> forms, Text about);
}  // namespace field

class SourceText;

/// A part of a level that has passed the checks of its `Field`, with defaults filled in. It is valid while the level is
/// being opened. To ask for a key that the field does not declare, or for another type, is misuse.
class Value {
 public:
  /// `json` is null for an absent value, which messages then place at `near`.
  Value(const Json* json, const Field& field, SourceText& source, std::uint32_t near = 0);

  /// False if the file leaves it out.
  bool given() const { return given_; }
  Value operator[](std::string_view key) const;
  /// Of a list.
  std::vector<Value> items() const;

  bool is_text() const;
  double number() const;
  float real() const { return static_cast<float>(number()); }
  int integer() const { return static_cast<int>(number()); }
  bool flag() const { return number() != 0; }
  /// A material id, which the level then counts as used.
  int material() const;
  /// Empty if it is absent.
  const std::string& text() const;
  /// The position of a word among its field's.
  int word() const;
  /// The name of a choice's case.
  const std::string& chosen() const { return field_->name; }
  /// Number `index` of a list.
  double at(int index) const;
  DVec2 pair() const { return {at(0), at(1)}; }
  DVec3 triple() const { return {at(0), at(1), at(2)}; }

  /// Fails the level, with this value's file, line and place. Only the first cause is reported.
  void refuse(std::string_view cause) const;
  void warn(std::string_view cause) const;
  /// Whether nothing has been refused.
  bool ok() const;

  const Json* json() const { return json_; }
  SourceText& source() const { return *source_; }

 private:
  const Json* json_;
  const Field* field_;
  SourceText* source_;
  std::uint32_t place_;
  bool given_;
};

}  // namespace talus::gen

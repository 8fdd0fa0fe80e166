#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "formats/bytes.hpp"
#include "talus/core/error.hpp"

namespace talus::formats {

/// A view of one tag of Minecraft's NBT, in bytes that `parse` found sound. Nothing is copied, so no count in a file
/// can ask for memory. A tag that is absent, or of another type than is asked for, reads as empty.
struct Nbt {
  enum Type : std::uint8_t {
    end,
    int8,
    int16,
    int32,
    int64,
    float32,
    float64,
    byte_array,
    string,
    list,
    compound,
    int_array,
    long_array
  };
  static constexpr int max_depth = 512;  ///< As in the game.

  Type type = end;
  std::string_view payload;

  /// The root compound.
  static Result<Nbt> parse(std::string_view bytes);

  explicit operator bool() const { return type != end; }
  std::optional<std::int64_t> integer() const;
  std::string_view text() const { return type == string ? payload.substr(2) : std::string_view(); }
  /// The bytes of an array of that type.
  std::string_view array(Type wanted) const { return type == wanted ? payload.substr(4) : std::string_view(); }

  /// Of a compound. It passes over the fields before, so see NbtFields.
  Nbt operator[](std::string_view name) const;
  /// Both stop at the first error.
  Result<> for_each_field(const std::function<Result<>(std::string_view, const Nbt&)>& visit) const;
  Result<> for_each_item(const std::function<Result<>(const Nbt&)>& visit) const;
};

/// The first 64 fields of a compound, found in one pass.
class NbtFields {
 public:
  explicit NbtFields(const Nbt& compound);
  Nbt operator[](std::string_view name) const;

 private:
  std::vector<std::pair<std::string_view, Nbt>> fields_;
};

}  // namespace talus::formats

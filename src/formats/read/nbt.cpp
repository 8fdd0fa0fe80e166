#include "formats/read/nbt.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace talus::formats {
namespace {

constexpr std::array<int, 7> number_bytes{0, 1, 2, 4, 8, 4, 8};

class NbtCursor {
 public:
  explicit NbtCursor(std::string_view bytes) : in_(bytes) {}

  // Null while all is well.
  const char* problem() const { return problem_ != nullptr || in_.ok() ? problem_ : "is cut short"; }

  Nbt::Type type() {
    if (problem() != nullptr) return Nbt::end;
    const auto type = in_.little<std::uint8_t>();
    if (type > Nbt::long_array) problem_ = "has a tag of an unknown type";
    return problem() == nullptr ? static_cast<Nbt::Type>(type) : Nbt::end;
  }
  std::string_view name() { return in_.take(in_.big<std::uint16_t>()); }
  std::uint64_t count() { return std::max(in_.big<std::int32_t>(), 0); }

  Nbt tag(Nbt::Type type) {
    const std::string_view from = in_.rest();
    skip(type, 0);
    return {type, from.substr(0, from.size() - in_.rest().size())};
  }

 private:
  void skip(Nbt::Type type, int depth) {
    if (depth > Nbt::max_depth) {
      problem_ = "is nested deeper than the limit of 512";
    } else if (type < number_bytes.size()) {
      in_.take(number_bytes[type]);
    } else if (type == Nbt::string) {
      name();
    } else if (type == Nbt::compound) {
      while (const Nbt::Type field = this->type()) {
        name();
        skip(field, depth + 1);
      }
    } else if (type == Nbt::list) {
      const Nbt::Type item = this->type();
      std::uint64_t left = count();
      if (item < number_bytes.size()) in_.take(std::exchange(left, 0) * number_bytes[item]);
      for (; left > 0 && problem() == nullptr; --left) skip(item, depth + 1);
    } else {
      in_.take(count() * (type == Nbt::byte_array ? 1 : type == Nbt::int_array ? 4 : 8));
    }
  }

  ByteReader in_;
  const char* problem_ = nullptr;
};

// Until `visit` returns false.
template <class Visit>
void walk_fields(const Nbt& compound, const Visit& visit) {
  NbtCursor cursor(compound.type == Nbt::compound ? compound.payload : std::string_view());
  while (const Nbt::Type type = cursor.type()) {
    const std::string_view name = cursor.name();
    if (!visit(name, cursor.tag(type))) return;
  }
}

}  // namespace

Result<Nbt> Nbt::parse(std::string_view bytes) {
  NbtCursor cursor(bytes);
  if (cursor.type() != compound) return fail("what it holds is not NBT, so it is no model that can be read");
  cursor.name();
  const Nbt root = cursor.tag(compound);
  if (cursor.problem() != nullptr) return fail("its NBT {}", cursor.problem());
  return root;
}

std::optional<std::int64_t> Nbt::integer() const {
  ByteReader in(payload);
  if (type == int8) return in.big<std::int8_t>();
  if (type == int16) return in.big<std::int16_t>();
  if (type == int32) return in.big<std::int32_t>();
  return type == int64 ? std::optional(in.big<std::int64_t>()) : std::nullopt;
}

Nbt Nbt::operator[](std::string_view name) const {
  Nbt found;
  walk_fields(*this, [&](std::string_view key, const Nbt& field) {
    if (key == name) found = field;
    return !found;
  });
  return found;
}

Result<> Nbt::for_each_field(const std::function<Result<>(std::string_view, const Nbt&)>& visit) const {
  Result<> result;
  walk_fields(*this, [&](std::string_view key, const Nbt& field) { return (result = visit(key, field)).has_value(); });
  return result;
}

Result<> Nbt::for_each_item(const std::function<Result<>(const Nbt&)>& visit) const {
  NbtCursor cursor(type == list ? payload : std::string_view());
  const Type item = cursor.type();
  for (std::uint64_t left = cursor.count(); left > 0 && item != end; --left) TALUS_TRY(visit(cursor.tag(item)));
  return {};
}

NbtFields::NbtFields(const Nbt& compound) {
  walk_fields(compound, [&](std::string_view key, const Nbt& field) {
    fields_.emplace_back(key, field);
    return fields_.size() < 64;
  });
}

Nbt NbtFields::operator[](std::string_view name) const {
  const auto found = std::ranges::find(fields_, name, [](const auto& field) { return field.first; });
  return found != fields_.end() ? found->second : Nbt();
}

}  // namespace talus::formats

#include "formats/read/vox_file.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "formats/bytes.hpp"
#include "formats/vox_materials.hpp"
#include "talus/core/compression.hpp"

namespace talus::formats {
namespace {

constexpr std::size_t max_vox_nodes = 1 << 20;  // And as many models.
constexpr std::uint32_t max_dictionary = 256;

// A cube of six levels without its black, then ramps of red, green, blue and grey through the ten levels between.
Rgb default_vox_color(int index) {
  constexpr std::array ramp{0xEE, 0xDD, 0xBB, 0xAA, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11};
  constexpr std::array<Rgb, 4> hues{0x010000, 0x000100, 0x000001, 0x010101};
  const int i = index - 1;
  return i < 215 ? rgb_of((5 - IVec3(i / 36, i / 6 % 6, i % 6)) * 0x33) : hues[(i - 215) / 10] * ramp[(i - 215) % 10];
}

// The next of the whole numbers that `text` lists, or 0.
std::int64_t take_integer(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  std::int32_t value = 0;
  const std::from_chars_result read = std::from_chars(text.data(), text.data() + text.size(), value);
  text.remove_prefix(std::min(text.find(' '), text.size()));
  return read.ec == std::errc::result_out_of_range ? std::int64_t{1} << 31 : value;
}

std::int64_t integer_in(const VoxDictionary& dictionary, std::string_view key, std::int64_t fallback = 0) {
  std::string_view text = dictionary.contains(key) ? dictionary.at(key) : "";
  return text.empty() ? fallback : take_integer(text);
}

Result<VoxTransform> transform_of(VoxDictionary frame) {
  VoxTransform transform;
  for (int axis = 0; axis < 3; ++axis) transform.shift[axis] = take_integer(frame["_t"]);
  const auto code = static_cast<int>(integer_in(frame, "_r", 4) & 0xFF);
  const int first = code & 3;
  const int second = code >> 2 & 3;
  if (first == 3 || second == 3 || first == second) return fail("{} is not a rotation", code);
  transform.axes = {first, second, 3 - first - second};
  for (int axis = 0; axis < 3; ++axis) transform.signs[axis] = (code >> (4 + axis) & 1) != 0 ? -1 : 1;
  return transform;
}

class VoxParser {
 public:
  VoxParser() {
    for (int index = 1; index < 256; ++index)
      file_.swatches[index] = {.look = {to_linear(default_vox_color(index))}, .index = index};
  }

  Result<> read_chunk(std::string_view id, std::string_view contents) {
    in_ = ByteReader(contents);
    if (file_.nodes.size() > max_vox_nodes || file_.shapes.size() > max_vox_nodes ||
        file_.hidden_layers.size() > max_vox_nodes)
      return fail("it has more than the limit of {} models, nodes or layers", max_vox_nodes);
    if (id == "SIZE") TALUS_TRY(read_size());
    if (id == "XYZI") TALUS_TRY(read_listed_cells());
    if (id == "TDCZ") TALUS_TRY(read_size().and_then([&] { return read_compressed_cells(); }));
    if (id == "nTRN" || id == "nGRP" || id == "nSHP") TALUS_TRY(read_node(id));
    if (id == "LAYR") read_layer();
    if (id == "RGBA") read_colors();
    if (id == "IMAP") read_order();
    if (id == "MATL" || id == "MATT") read_material(id == "MATT");
    if (!in_.ok()) return fail("it is shorter than its counts say");
    return {};
  }

  Result<VoxFile> finish() {
    if (size_ && file_.shapes.empty()) return fail("it has a SIZE chunk, but no XYZI or TDCZ chunk of voxels");
    for (const auto& [index, material] : materials_) apply_vox_material(material, file_.swatches[index]);
    return std::move(file_);
  }

 private:
  std::int32_t number() { return in_.little<std::int32_t>(); }

  VoxDictionary dictionary() {
    VoxDictionary entries;
    for (auto left = in_.little<std::uint32_t>(); left > 0 && in_.ok(); --left) {
      const std::string_view key = in_.take(in_.little<std::uint32_t>());
      const std::string_view value = in_.take(in_.little<std::uint32_t>());
      if (entries.size() < max_dictionary) entries[key] = value;
    }
    return entries;
  }

  Result<> read_size() {
    const WideVec3 size{number(), number(), number()};
    return checked_sides(size).transform([&](const IVec3& sides) { size_ = sides; });
  }

  Result<VoxFile::Shape*> begin_shape(std::size_t voxels) {
    if (!size_) return fail("no SIZE comes before it");
    voxels_ += voxels;
    if (voxels_ > max_model_voxels) return std::unexpected(too_many_voxels());
    file_.shapes.push_back({*size_});
    file_.shapes.back().cells.reserve(voxels);
    return &file_.shapes.back();
  }

  static void add_cell(VoxFile::Shape& shape, const IVec3& place, std::uint8_t index) {
    if (index == 0) return;
    shape.cells.push_back(ModelCell::of(place, index));
    shape.bounds = shape.bounds.merged({place, place + 1});
  }

  Result<> read_listed_cells() {
    const auto count = in_.little<std::uint32_t>();
    if (count > in_.rest().size() / 4)
      return fail("it counts {} voxels, but has room for {}", count, in_.rest().size() / 4);
    return begin_shape(count).transform([&](VoxFile::Shape* shape) {
      for (std::uint32_t i = 0; i < count; ++i) {
        const auto [x, y, z, index] = in_.little<std::array<std::uint8_t, 4>>();
        add_cell(*shape, {x, y, z}, index);
      }
    });
  }

  // Teardown's: every cell of the box, x first, in a zlib stream.
  Result<> read_compressed_cells() {
    const std::int64_t count = cell_count(*size_);
    inflated_ += count;
    if (count > std::int64_t{max_model_bytes} || inflated_ > std::int64_t{1} << 31)
      return fail("its size is {} × {} × {}, past the limit of 2^28 cells a model and 2^31 a file", size_->x, size_->y,
                  size_->z);
    const Result<std::string> grid = expand_from(Wrapper::zlib, in_.rest(), count);
    TALUS_TRY(grid);
    if (std::ssize(*grid) != count) return fail("it has {} cells, and its size needs {}", grid->size(), count);
    return begin_shape(count - std::ranges::count(*grid, '\0')).transform([&](VoxFile::Shape* shape) {
      for (std::size_t i = 0; (i = grid->find_first_not_of('\0', i)) != std::string::npos; ++i)
        add_cell(*shape, IVec3(i % size_->x, i / size_->x % size_->y, i / size_->x / size_->y), (*grid)[i]);
    });
  }

  // Of several, the one with the earliest frame number.
  std::optional<std::pair<int, VoxDictionary>> first_keyframe(bool has_model) {
    std::optional<std::pair<int, VoxDictionary>> first;
    for (auto left = in_.little<std::uint32_t>(); left > 0 && in_.ok(); --left) {
      const int model = has_model ? number() : 0;
      VoxDictionary frame = dictionary();
      if (!first || integer_in(frame, "_f") < integer_in(first->second, "_f")) first = {model, std::move(frame)};
    }
    return first;
  }

  Result<> read_node(std::string_view id) {
    VoxFile::Node& node = file_.nodes[number()] = {};
    VoxDictionary attributes = dictionary();
    node.name = attributes["_name"];
    node.hidden = id == "nTRN" && integer_in(attributes, "_hidden") == 1;
    if (id == "nGRP") {
      for (auto left = in_.little<std::uint32_t>(); left > 0 && in_.ok(); --left) node.children.push_back(number());
    } else if (id == "nSHP") {
      if (const auto frame = first_keyframe(true)) node.shape = frame->first;
    } else {
      node.children = {number()};
      number();  // Reserved.
      node.layer = number();
      if (const auto frame = first_keyframe(false); frame && in_.ok())
        return transform_of(frame->second).transform([&](const VoxTransform& found) { node.transform = found; });
    }
    return {};
  }

  void read_layer() {
    const int layer = number();
    if (integer_in(dictionary(), "_hidden") == 1) file_.hidden_layers.insert(layer);
  }

  void read_colors() {
    for (int index = 1; index < 256 && in_.rest().size() >= 4; ++index)
      file_.swatches[index].look.color = to_linear(in_.big<std::uint32_t>() >> 8);
  }

  // For each place in the palette as it is shown, the colour index that is there.
  void read_order() {
    for (int shown = 1; shown < 256 && !in_.rest().empty(); ++shown)
      file_.swatches[in_.little<std::uint8_t>()].index = shown;
  }

  void read_material(bool is_old) {
    const int index = number();
    const VoxMaterial material = is_old ? read_old_vox_material(in_) : vox_material_of(dictionary());
    if (index >= 1 && index < 256) materials_[index] = material;
  }

  VoxFile file_;
  ByteReader in_{{}};
  std::optional<IVec3> size_;
  std::size_t voxels_ = 0;
  std::int64_t inflated_ = 0;
  std::map<int, VoxMaterial> materials_;  // They need the colours, which may come later.
};

}  // namespace

Result<VoxFile> VoxFile::parse(std::string_view bytes) {
  ByteReader in(bytes);
  in.take(8);  // Every version is read: new ones only add chunks.
  VoxParser parser;
  bool has_main = false;
  // What follows MAIN's children is passed over, unless it claims to have none.
  while (in.ok() && !in.rest().empty()) {
    const std::size_t offset = in.rest().data() - bytes.data();
    const std::string_view id = in.take(4);
    const auto own_bytes = in.little<std::uint32_t>();
    const auto child_bytes = in.little<std::uint32_t>();
    const std::string_view contents = in.take(own_bytes);
    if (id == "MAIN" && !std::exchange(has_main, true)) {
      if (child_bytes > in.rest().size())
        return fail("it is cut short: {} bytes are missing", child_bytes - in.rest().size());
      if (child_bytes > 0) in = ByteReader(in.take(child_bytes));
      continue;
    }
    in.take(child_bytes);
    if (!in.ok()) return fail("it is cut short, in the chunk at byte {}", offset);
    if (const Result<> read = parser.read_chunk(id, contents); !read)
      return fail("the {} chunk at byte {}: {}", id, offset, read.error().message);
  }
  if (!has_main || !in.ok()) return fail("it is cut short, or has no MAIN chunk");
  return parser.finish();
}

}  // namespace talus::formats

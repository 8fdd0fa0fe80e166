#include "sample_files.hpp"

namespace talus::test {
namespace {

// In a box of 2 × 3 × 4, which lists its cells by y, z and x.
const Drawing corner_blocks{
    {{0, 0, 0}, "minecraft:stone"}, {{1, 0, 0}, "minecraft:red_wool"}, {{0, 2, 3}, "minecraft:glass"}};

std::string corner_grid(const std::string& empty, const std::string& stone, const std::string& wool,
                        const std::string& glass) {
  return stone + wool + times(20, empty) + glass + empty;
}

std::string sponge_file(int version) {
  const std::string palette =
      nbt::compound("Palette", nbt::int_tag("minecraft:stone", 0) + nbt::int_tag("minecraft:cave_air", 1) +
                                   nbt::int_tag("minecraft:red_wool", 300) + nbt::int_tag("minecraft:glass", 2));
  const std::string data = corner_grid("\1", {'\0'}, "\xAC\2", "\2");
  const std::string head = nbt::int_tag("Version", version) + nbt::sides({2, 3, 4});
  return nbt::file(
      version < 3 ? head + palette + nbt::bytes_tag("BlockData", data)
                  : nbt::compound("Schematic", head + nbt::compound("Blocks", palette + nbt::bytes_tag("Data", data))));
}

std::string legacy_file(const std::string& more = {}) {
  return nbt::file(nbt::sides({2, 3, 4}) + nbt::bytes_tag("Blocks", corner_grid({'\0'}, "\1", "\x23", "\x14")) +
                   nbt::bytes_tag("Data", corner_grid({'\0'}, {'\0'}, "\x0E", {'\0'})) + more);
}

std::string litematic_region(const std::string& name, const IVec3& position, const IVec3& size,
                             const std::vector<std::string>& blocks, const std::vector<int>& indices) {
  const auto triple = [](const char* key, const IVec3& v) {
    return nbt::compound(key, nbt::int_tag("x", v.x) + nbt::int_tag("y", v.y) + nbt::int_tag("z", v.z));
  };
  std::size_t bits = 2;
  while (std::size_t{1} << bits < blocks.size()) ++bits;
  std::vector<std::uint64_t> longs((indices.size() * bits + 63) / 64);
  for (std::size_t bit = 0; bit < indices.size() * bits; ++bit)
    longs[bit / 64] |= static_cast<std::uint64_t>(indices[bit / bits] >> bit % bits & 1) << bit % 64;
  std::string states;
  std::string packed = big(static_cast<int>(longs.size()));
  for (const std::string& block : blocks) states += nbt::state(block);
  for (const std::uint64_t word : longs) packed += big(word);
  return nbt::compound(name, triple("Position", position) + triple("Size", size) +
                                 nbt::list("BlockStatePalette", 10, static_cast<int>(blocks.size()), states) +
                                 nbt::tag(12, "BlockStates", packed));
}

std::string structure_file() {
  std::string blocks;
  std::string states;
  int count = 0;
  for (const auto& [place, block] : corner_blocks) {
    blocks += nbt::list("pos", 3, 3, big(place[0], place[1], place[2])) + nbt::int_tag("state", count++) + '\0';
    states += nbt::state(block);
  }
  return nbt::file(nbt::list("size", 3, 3, big(2, 3, 4)) + nbt::list("palette", 10, 3, states) +
                   nbt::list("blocks", 10, 3, blocks));
}

// It lists its nodes by z, y and x, and its z runs the other way.
std::string luanti_file() {
  std::string nodes(24 * 4, '\0');
  for (const auto& [index, id] : {std::pair(18, 1), {19, 2}, {4, 3}}) nodes[2 * index + 1] = static_cast<char>(id);
  std::string bytes = "MTSM" + big<std::uint16_t, std::uint16_t, std::uint16_t, std::uint16_t>(4, 2, 3, 4) +
                      "\x7F\x7F\x7F" + big(std::uint16_t{4});
  for (const char* name : {"ignore", "minecraft:stone", "minecraft:red_wool", "minecraft:glass"})
    bytes += nbt::text(name);
  return bytes + compress_as(Wrapper::zlib, nodes);
}

// The same shape as two matrices, the second a row of its own.
std::string qubicle_file(int blue_first, int mirrored, int compressed, int masks) {
  const auto cell = [&](Rgb color) {
    return blue_first != 0 ? little(color | (masks != 0 ? 3U : 255U) << 24)
                           : big(color << 8 | (masks != 0 ? 3U : 255U));
  };
  const std::string end = compressed != 0 ? little(6) : "";
  const std::string gap = compressed != 0 ? little(2, 3, 0) : times(3, little(0));
  const std::string first_slice = cell(0x102030) + cell(0xFF0000) + (compressed != 0 ? "" : little(0, 0)) + end;
  const std::string other_slice = gap + little(0) + end;
  return little(0x0101, blue_first, mirrored, compressed, masks, 2) + "\1a" +
         little(2, 2, 2, -5, 7, mirrored == 0 ? 1 : -3) +
         (mirrored == 0 ? first_slice + other_slice : other_slice + first_slice) + "\1b" +
         little(1, 1, 1, -5, 9, mirrored == 0 ? 4 : -5) + cell(0x0000FF) + end;
}

TEST(BlockFormats, EachIsToldByItsContentsAndPutsBlocksInTheirCells) {
  for (const auto& [format, bytes] : {std::pair("schem", sponge_file(1)),
                                      {"schem", sponge_file(2)},
                                      {"schem", sponge_file(3)},
                                      {"schematic", legacy_file()},
                                      {"nbt", structure_file()},
                                      {"mts", luanti_file()}}) {
    EXPECT_EQ(drawing_of(bytes), corner_blocks) << format;
    const ModelFile file = read_bytes(bytes).value();
    EXPECT_EQ(std::tuple(file.format, file.size, file.warnings.size()),
              std::tuple(std::string(format), IVec3(2, 3, 4), 0U));
  }
}

TEST(BlockFormats, LegacyIdsPast255TakeTheirHighBits) {
  const Drawing drawing = drawing_of(legacy_file(nbt::bytes_tag("AddBlocks", "\x20")));
  EXPECT_EQ(drawing.at({0, 0, 0}), "minecraft:stone");
  EXPECT_EQ(drawing.at({1, 0, 0}), "legacy:547");
}

TEST(BlockFormats, ALitematicIsTheSameFromEachOfItsCorners) {
  std::vector<int> indices(24);
  indices[0] = 1;
  indices[1] = 2;
  for_each_cell({IVec3(0), IVec3(2)}, [&](const IVec3& corner) {
    const IVec3 size(2, 3, 4);
    const std::string regions =
        litematic_region("a", 10 + corner * (size - 1), size * (1 - 2 * corner),
                         {"minecraft:air", "minecraft:stone", "minecraft:red_wool"}, indices) +
        litematic_region("b", {10, 12, 13}, IVec3(1), {"minecraft:air", "minecraft:glass"}, {1});
    EXPECT_EQ(drawing_of(nbt::file(nbt::compound("Regions", regions))), corner_blocks);
  });
}

TEST(BlockFormats, LitematicIndicesOfEveryWidthDecode) {
  for (const int kinds : {2, 5, 33, 257}) {
    std::vector<std::string> blocks(kinds);
    for (int i = 0; i < kinds; ++i) blocks[i] = format_text("mod:{}", i);
    std::vector<int> indices(300);
    Drawing expected;
    for (int x = 0; x < 300; ++x) expected[{x, 0, 0}] = blocks[indices[x] = (kinds - 1 + x * 7) % kinds];
    EXPECT_EQ(
        drawing_of(nbt::file(nbt::compound("Regions", litematic_region("r", IVec3(0), {300, 1, 1}, blocks, indices)))),
        expected)
        << kinds;
  }
}

TEST(BlockFormats, RulesColourBlocksAndOneWarningNamesTheRest) {
  const std::string bytes = nbt::file(nbt::compound(
      "Regions", litematic_region("r", IVec3(0), {4, 1, 1}, {"minecraft:dark_oak_leaves", "mod:widget", "mod:gadget"},
                                  {0, 1, 2, 2})));
  const ModelFile plain = read_bytes(bytes).value();
  EXPECT_EQ(plain.model.swatches[0].material, "leaves");
  EXPECT_GT(plain.model.swatches[0].look.color.g, plain.model.swatches[0].look.color.r);
  EXPECT_EQ(plain.warnings,
            std::vector<std::string>{"2 unknown blocks (3 voxels) got the fallback colour: mod:gadget, mod:widget"});
  const ModelFile ruled =
      read_bytes(bytes, {}, "blocks = [{match = 'mod:*get', color = '#ff8000', material = 'metal'}]").value();
  EXPECT_TRUE(ruled.warnings.empty());
  EXPECT_EQ(std::pair(ruled.model.swatches[1].material, formats::to_rgb(ruled.model.swatches[1].look.color)),
            std::pair(std::string("metal"), Rgb{0xFF8000}));
}

TEST(BlockFormats, EveryLegacyBlockHasAColourAndABuiltInMaterial) {
  std::string ids;
  std::string variants;
  for (int i = 0; i < 253 * 16; ++i) {
    ids += static_cast<char>(i / 16);
    variants += static_cast<char>(i % 16);
  }
  const ModelFile file =
      read_bytes(nbt::file(nbt::sides({16, 253, 1}) + nbt::bytes_tag("Blocks", ids) + nbt::bytes_tag("Data", variants)))
          .value();
  EXPECT_EQ(file.warnings, std::vector<std::string>());
  Palette palette(MaterialTable::built_in());
  EXPECT_TRUE(add_swatches(file.model, "", palette));
}

TEST(Qubicle, EveryHeaderGivesTheSameShape) {
  const Drawing expected{{{0, 0, 0}, "102030"}, {{1, 0, 0}, "ff0000"}, {{0, 2, 3}, "0000ff"}};
  for (int flags = 0; flags < 16; ++flags)
    EXPECT_EQ(drawing_of(qubicle_file(flags & 1, flags >> 1 & 1, flags >> 2 & 1, flags >> 3)), expected) << flags;
}

TEST(BadModels, EveryShorterFileIsRefused) {
  const std::string plain = expand_from(Wrapper::gzip, sponge_file(3), 1 << 16).value();
  EXPECT_EQ(drawing_of(plain), corner_blocks);
  for (const std::string& bytes : {sponge_file(2), plain, legacy_file(), structure_file(), luanti_file(),
                                   qubicle_file(0, 0, 0, 0), qubicle_file(0, 1, 1, 0)}) {
    for (std::size_t size = 1; size < bytes.size(); ++size)
      ASSERT_PRED_FORMAT2(testing::IsSubstring, "cut short", refusal(bytes.substr(0, size))) << size;
  }
  EXPECT_REFUSED("", "empty");
  EXPECT_REFUSED("{\"nodes\": []}", "not a model");
  EXPECT_REFUSED(nbt::file(nbt::int_tag("DataVersion", 1)), "it is NBT, but not");
}

TEST(BadModels, ALetterBeyondAsciiInTheRulesIsAnErrorOrPartOfAName) {
  for (const char* rules : {"default=9ʛ", "é = 1", "default = 'a' ж", "[=]"})
    EXPECT_TRUE(refusal(luanti_file(), rules).starts_with("model.toml:1: ")) << rules;
  EXPECT_EQ(read_bytes(qubicle_file(0, 0, 0, 0), {}, "default = 'béton'").value().model.swatches[0].material, "béton");
}

TEST(BadModels, SizesAndCountsPastTheLimitsAreNamed) {
  EXPECT_REFUSED(
      nbt::file(nbt::compound("Regions", litematic_region("r", IVec3(0), {1672, 206, 1369}, {"minecraft:air"}, {0}))),
      "1672 × 206 × 1369");
  EXPECT_REFUSED(nbt::file(nbt::compound(
                     "Regions", litematic_region("r", IVec3(0), IVec3(-2147483647 - 1), {"minecraft:air"}, {0}))),
                 "limit of 65536");
  EXPECT_REFUSED(nbt::file(nbt::sides(IVec3(65535)) + nbt::bytes_tag("Blocks", "")), "limit of 2^30");
  EXPECT_REFUSED(nbt::file(nbt::sides({1, 1, 1}) + nbt::compound("Palette", "") + nbt::bytes_tag("BlockData", "\5")),
                 "block 5 is not in its palette");
  EXPECT_REFUSED(nbt::file(nbt::int_tag("Version", 4) + nbt::sides({1, 1, 1})), "version 4");
  EXPECT_REFUSED(nbt::file(nbt::list("x", 10, 0x7FFFFFFF, "")), "cut short");
  EXPECT_REFUSED(little(0x0101, 0, 0, 0, 0, -1), "4294967295 matrices");
  EXPECT_REFUSED(little(0x0101, 0, 0, 1, 0, 1) + '\0' + little(30000, 30000, 1, 0, 0, 0, 2, 900'000'000, -1, 6),
                 "limit of 33554432 voxels");
  EXPECT_REFUSED(little(0x0101, 0, 0, 1, 0, 1) + '\0' + little(2, 2, 1, 0, 0, 0, 2, 5, -1, 6),
                 "past the end of its slice");
}

TEST(BadModels, DeepNestingAndEndlessInflationAreRefused) {
  EXPECT_REFUSED(nbt::file(times(10'000, nbt::tag(10, "a", "")) + std::string(10'000, '\0')),
                 "nested deeper than the limit of 512");
  EXPECT_REFUSED(nbt::file(nbt::tag(9, "a", times(10'000, '\x09' + big(1)))), "nested deeper than the limit of 512");
  EXPECT_REFUSED(compress_as(Wrapper::gzip, std::string(max_model_bytes + 1, '\0')), "inflates to more than the limit");
}

}  // namespace
}  // namespace talus::test

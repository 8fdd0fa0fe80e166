#include <sqlite3.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "store/migration.hpp"
#include "support/rig.hpp"
#include "support/scratch_folder.hpp"
#include "talus/store/detail/pager.hpp"

namespace talus::test {
namespace {

class Store : public testing::Test {
 protected:
  static IVec3 place(int index) { return {index % 100, 0, index / 100}; }

  // Each differently.
  void edit_chunks(int first, int count) {
    for (int i = first; i < first + count; ++i)
      rig.fill(in_metres(IBox{IVec3(0), {1 + i % 31, 1 + i % 29, 1 + i % 23}}.moved(chunk_origin(place(i))), 0.1),
               "brick");
  }

  SavedGame game() { return {std::make_shared<WorldOrigin>("flat"), rig.simulation.checkpoint()}; }

  // How many of the rig's edited chunks a game holds, voxel for voxel.
  std::size_t matching_chunks(const SavedGame& loaded) const {
    std::size_t count = 0;
    const World& world = rig.simulation.world();
    loaded.simulation.world.edited->for_each([&](const IVec3& position, const EditedChunkRef& chunk) {
      const EditedChunk::Contents held = chunk->peek();
      const bool same = held.chunk->mask_of(rig.voxel("brick")) == world.chunk(terrain_id, position)->filled();
      if (same && *held.written == world.edited_voxels(position)) ++count;
    });
    return count;
  }

  // As another program would.
  using Connection = std::unique_ptr<sqlite3, decltype(&sqlite3_close)>;
  Connection sql(const std::string& statements) const {
    sqlite3* connection = nullptr;
    sqlite3_open(path.c_str(), &connection);
    EXPECT_EQ(sqlite3_exec(connection, statements.c_str(), nullptr, nullptr, nullptr), SQLITE_OK)
        << sqlite3_errmsg(connection);
    return {connection, sqlite3_close};
  }

  std::string load_error(bool recover = false) const { return SaveFile(path).load(recover).error_or(Error()).message; }
  std::string contents() const { return read_file(path, 1 << 30).value(); }
  std::ptrdiff_t file_count() const { return std::distance(std::filesystem::directory_iterator(folder.path()), {}); }

  // In a child, which may give up rights and room for good.
  static bool holds_in_child(const std::function<bool()>& check) {
    const pid_t child = fork();
    if (child == 0) _exit(check() ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
  }

  static bool fails_with(const Result<SaveFile::Written>& result, std::string_view cause) {
    const bool as_expected = !result && result.error().message.contains(cause);
    if (!as_expected) fmt::print(stderr, "the save {}\n", result ? "succeeded" : result.error().message);
    return as_expected;
  }

  Rig rig;
  ScratchFolder folder;
  std::string path = folder.file("world.talus");
};

TEST_F(Store, OneMoreEditWritesTheSameWithAHundredOrTenThousandChunks) {
  SaveFile file(path);
  std::vector<SaveFile::Written> written;
  for (const int count : {100, 10'000}) {
    edit_chunks(0, count);
    ASSERT_TRUE(file.save(game()));
    EXPECT_EQ(file.save(game())->records, 0U);
    rig.fill(Sphere{{1, 2, 1}, count == 100 ? 0.2 : 0.3}, "brick");
    written.push_back(file.save(game()).value());
  }
  EXPECT_EQ(written[0].records, written[1].records);
  EXPECT_LE(written[1].records, 6U);
  EXPECT_LT(written[1].bytes, 10'000U);

  Pager pager;
  SaveFile reopened(path);
  SavedGame loaded = reopened.load(false, &pager).value().game;
  std::size_t in_memory = 0;
  loaded.simulation.world.edited->for_each(
      [&](const IVec3&, const EditedChunkRef& chunk) { in_memory += chunk->in_memory() ? 1 : 0; });
  EXPECT_LT(in_memory, 400U);
  EXPECT_EQ(matching_chunks(loaded), 10'000U);
  file.release();
  ++loaded.simulation.tick;
  EXPECT_LE(reopened.save(loaded).value().records, 2U);
}

TEST_F(Store, ARecordThatIsEmptyMissingSwappedOrOldIsNamedAndTheRestStillLoadsAndSaves) {
  edit_chunks(0, 100);
  const std::string key = "'world/0/chunk/7,0,0'";
  ASSERT_TRUE(SaveFile(folder.file("old.talus")).save(game()));
  rig.fill(Sphere{{23, 2, 1}, 0.3}, "brick");
  for (const std::string& harm :
       {"UPDATE records SET value = x'' WHERE key = " + key, "DELETE FROM records WHERE key = " + key,
        "UPDATE records SET value = (SELECT value FROM records WHERE key = 'world/0/chunk/8,0,0') WHERE key = " + key,
        format_text("ATTACH '{}' AS earlier; UPDATE main.records SET value = (SELECT value FROM earlier.records WHERE "
                    "key = {}) "
                    "WHERE key = {}",
                    folder.file("old.talus"), key, key)}) {
    ASSERT_TRUE(SaveFile(path).save(game()));
    sql(harm);
    const std::string harmed = contents();
    EXPECT_TRUE(load_error().contains("is damaged: the chunk around [24, 1.6, 1.6] m")) << load_error();
    SaveFile file(path);
    const LoadedGame recovered = file.load(true).value();
    ASSERT_EQ(recovered.lost.size(), 1U);
    EXPECT_TRUE(recovered.lost[0].contains("chunk/7,0,0"));
    EXPECT_EQ(matching_chunks(recovered.game), 99U);
    ASSERT_TRUE(file.save(recovered.game));
    EXPECT_EQ(matching_chunks(SaveFile(path).load().value().game), 99U);
    EXPECT_TRUE(read_file(path + ".damaged", 1 << 30).value() == harmed);
  }
}

TEST_F(Store, RecoveryNeedsNeitherTheHeaderNorTheEndNorAnyOneRecord) {
  edit_chunks(0, 2000);
  ASSERT_TRUE(SaveFile(path).save(game()));
  const std::string sound = contents();
  folder.write("world.talus", std::string(4096, 'x') + sound.substr(4096));
  EXPECT_EQ(matching_chunks(SaveFile(path).load(true).value().game), 2000U);
  folder.write("world.talus", sound.substr(0, sound.size() / 2));
  const LoadedGame half = SaveFile(path).load(true).value();
  EXPECT_GT(matching_chunks(half.game), 900U);
  EXPECT_FALSE(half.lost.empty());
  for (const char* key : {"manifest", "world/0/origin", "world/0/materials", "world/0/palette", "world/0/state"}) {
    folder.write("world.talus", sound);
    sql(format_text("DELETE FROM records WHERE key = '{}'", key));
    EXPECT_TRUE(load_error().contains(key)) << load_error();
    const LoadedGame recovered = SaveFile(path).load(true).value();
    EXPECT_EQ(recovered.game.simulation.world.edited->size(), 2000U);
    EXPECT_TRUE(recovered.lost.empty()) << key;
  }
}

TEST_F(Store, AFileThatWasChangedOrRemovedSinceIsWrittenWhole) {
  edit_chunks(0, 50);
  SaveFile file(path);
  ASSERT_TRUE(file.save(game()));
  std::filesystem::remove(path);
  ASSERT_TRUE(file.save(game()));
  std::filesystem::resize_file(path, 10'000);
  ASSERT_TRUE(file.save(game()));
  EXPECT_EQ(matching_chunks(SaveFile(path).load().value().game), 50U);
}

TEST_F(Store, ANewerFileIsRefusedByNameAndLeftAlone) {
  ASSERT_TRUE(SaveFile(path).save(game()));
  sql("PRAGMA user_version = 77");
  const std::string newer = contents();
  for (const std::string& error :
       {load_error(), load_error(true), SaveFile(path).save(game()).error_or(Error()).message})
    EXPECT_TRUE(error.contains("version 77") && error.contains("newer") && error.contains(path)) << error;
  EXPECT_TRUE(contents() == newer);
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Store, AnotherProgramsTransactionRefusesTheSave) {
  ASSERT_TRUE(SaveFile(path).save(game()));
  const Connection other = sql("BEGIN IMMEDIATE");
  EXPECT_TRUE(fails_with(SaveFile(path).save(game()), "locked"));
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Store, AFullDiskIsAnErrorAndLeavesTheEarlierSave) {
  edit_chunks(0, 20);
  SaveFile file(path);
  ASSERT_TRUE(file.save(game()));
  const std::string earlier = contents();
  edit_chunks(20, 1000);
  for (const rlim_t room : {rlim_t{earlier.size() + 9000}, rlim_t{4000}}) {
    EXPECT_TRUE(holds_in_child([&] {
      std::signal(SIGXFSZ, SIG_IGN);
      const rlimit limit{room, room};
      setrlimit(RLIMIT_FSIZE, &limit);
      const bool incremental = fails_with(file.save(game()), "too large");
      file.forget();
      return incremental && fails_with(file.save(game()), "too large");
    }));
    EXPECT_EQ(SaveFile(path).load().value().game.simulation.world.edited->size(), 20U);
    EXPECT_TRUE(contents() == earlier);
    EXPECT_EQ(file_count(), 1);
  }
  ASSERT_TRUE(file.save(game()));
  EXPECT_EQ(matching_chunks(SaveFile(path).load().value().game), 1020U);
}

TEST_F(Store, AReadOnlyFolderLoadsAndRefusesToSave) {
  using std::filesystem::perms;
  ASSERT_TRUE(SaveFile(path).save(game()));
  const std::string earlier = contents();
  edit_chunks(0, 3);
  std::filesystem::permissions(path, perms::all);
  std::filesystem::permissions(folder.path(),
                               perms::all & ~(perms::owner_write | perms::group_write | perms::others_write));
  EXPECT_TRUE(holds_in_child([&] {
    constexpr uid_t nobody = 65534;  // Permissions do not stop root.
    if (geteuid() == 0 && setuid(nobody) != 0) return false;
    SaveFile file(path);
    return file.load() && fails_with(file.save(game()), "read-only") &&
           fails_with(SaveFile(folder.file("new.talus")).save(game()), "Permission denied");
  }));
  std::filesystem::permissions(folder.path(), perms::owner_all);
  EXPECT_TRUE(contents() == earlier);
}

TEST_F(Store, MigrationsRunInOrderFromTheFilesVersion) {
  const auto append = [](const char* word) {
    return [word](Records& records, StoredKind) {
      records["note"] = [earlier = records["note"], word] { return *earlier() + word; };
      return Result<>();
    };
  };
  const std::vector<Migration> steps{append("two "), append("three ")};
  for (const auto& [version, expected] : {std::pair{1, "two three "}, {2, "three "}, {3, ""}}) {
    Records records{{"note", [] { return std::string(); }}};
    ASSERT_TRUE(migrate(records, StoredKind::save, version, steps));
    EXPECT_EQ(records["note"]().value(), expected);
    EXPECT_FALSE(migrate(records, StoredKind::save, 4, steps));
  }
}

TEST_F(Store, FarChunksLeaveMemoryAndComeBackUnchanged) {
  const World& world = rig.simulation.world();
  const auto in_memory = [&](int index) { return (*world.edited_chunks().find(place(index)))->in_memory(); };
  edit_chunks(0, 300);
  ASSERT_TRUE(SaveFile(path).save(game()));
  {
    Pager pager;
    for (int update = 0; update < 1000; ++update) {
      world.chunk(terrain_id, place(70));
      pager.update(world, std::array{DVec3(0)});
      pager.wait();
    }
  }
  for (int i = 0; i < 300; ++i) EXPECT_EQ(in_memory(i), i % 100 <= Pager::radius || i == 70) << i;
  ASSERT_TRUE(SaveFile(folder.file("paged.talus")).save(game()));
  EXPECT_FALSE(in_memory(99)) << "saving brought it back";
  EXPECT_TRUE(read_file(folder.file("paged.talus"), 1 << 30).value() == contents());
  EXPECT_EQ(matching_chunks(SaveFile(path).load().value().game), 300U);
}

}  // namespace
}  // namespace talus::test

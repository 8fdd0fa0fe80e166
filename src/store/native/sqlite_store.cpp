#include <array>
#include <cstdio>
#include <filesystem>
#include <functional>

#include "store/native/database.hpp"
#include "store/native/descriptor.hpp"
#include "talus/core/files.hpp"

namespace talus {
namespace {

namespace fs = std::filesystem;
using Transaction = Result<std::unique_ptr<KeyValueStore>>;

constexpr std::size_t max_salvage_bytes = std::size_t{2} << 30;

// Absolute, so that SQLite takes no name for a URI or ":memory:", and through links, so that replacing keeps them.
std::string real_path(const std::string& name) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(name, error), error);
  return error ? name : real.string();
}

class SqliteStore : public KeyValueStore {
 public:
  SqliteStore(Database database, std::string path)
      : database_(std::move(database)), path_(std::move(path)), stamp_(file_stamp(path_)) {}

  Result<std::optional<std::string>> get(std::string_view key) override { return database_.get(key); }
  Result<> put(std::string_view key, std::string_view value) override { return database_.put(key, value); }
  Result<> erase(std::string_view key) override { return database_.erase(key); }
  Result<> check() override { return database_.check(); }
  std::uint64_t stamp() const override { return stamp_; }

  Result<> commit() override {
    TALUS_TRY(database_.run("COMMIT"));
    TALUS_TRY(publish());
    stamp_ = file_stamp(path_);
    return {};
  }

 protected:
  /// Nothing may be asked of it afterwards.
  void close() { const Database closed = std::move(database_); }

 private:
  virtual Result<> publish() { return {}; }

  Database database_;
  std::string path_;
  std::uint64_t stamp_;
};

// A whole store is written beside the old one and renamed over it, which works whatever state the old one is in.
// Whoever does that holds the lock on the partial file, which also settles who creates a store first.
class FileClaim final : public StoreClaim {
 public:
  explicit FileClaim(std::string path) : path_(std::move(path)), partial_path_(path_ + ".partial") {}

  Result<> acquire() {
    if (file_ && file_.is_at(path_)) return {};
    return Descriptor::lock(path_, false).transform([&](Descriptor file) { file_ = std::move(file); });
  }

  Transaction update() override {
    TALUS_TRY(acquire());
    auto database = Database::open(path_);
    TALUS_TRY(database);
    TALUS_TRY(database->run("PRAGMA journal_mode = DELETE; PRAGMA synchronous = EXTRA; BEGIN IMMEDIATE"));
    return std::make_unique<SqliteStore>(std::move(*database), path_);
  }

  Transaction replace(int version, bool keep_old) override {
    auto locked = Descriptor::lock(partial_path_, true);
    TALUS_TRY(locked);
    auto partial = std::make_unique<Partial>(partial_path_, std::move(*locked));
    TALUS_TRY(acquire());
    // This shuts out other programs' SQLite too, and rolls back a write that crashed.
    Result<Database> old = Database::open(path_);
    if (const Result<> begun = old ? old->run("BEGIN IMMEDIATE") : Result<>(); !begun && old->busy())
      return std::unexpected(begun.error());
    TALUS_TRY(partial->file.empty_out());
    auto database = Database::open(partial_path_);
    TALUS_TRY(database);
    TALUS_TRY(database->run("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF"));
    TALUS_TRY(database->create(version));
    TALUS_TRY(database->run("BEGIN IMMEDIATE"));
    return std::make_unique<Replacement>(std::move(*database), *this, std::move(partial), std::move(old), keep_old);
  }

 private:
  struct Partial {
    Partial(std::string at, Descriptor locked) : path(std::move(at)), file(std::move(locked)) {}
    ~Partial() {
      if (file && file.is_at(path)) std::remove(path.c_str());
    }
    Partial(const Partial&) = delete;
    Partial& operator=(const Partial&) = delete;

    std::string path;
    Descriptor file;
  };

  class Replacement final : public SqliteStore {
   public:
    Replacement(Database database, FileClaim& claim, std::unique_ptr<Partial> partial, Result<Database> old,
                bool keep_old)
        : SqliteStore(std::move(database), claim.path_),
          claim_(claim),
          partial_(std::move(partial)),
          old_(std::move(old)),
          keep_old_(keep_old) {}

   private:
    Result<> publish() override {
      // Windows renames no file that SQLite has open.
      close();
      old_ = fail("closed");
      return claim_.adopt(*partial_, keep_old_);
    }

    FileClaim& claim_;
    std::unique_ptr<Partial> partial_;
    Result<Database> old_;
    bool keep_old_;
  };

  Result<> adopt(Partial& partial, bool keep_old) {
    TALUS_TRY(partial.file.sync());
    std::error_code error;
    if (file_) fs::permissions(partial_path_, fs::status(path_, error).permissions(), error);
    if (keep_old) {
      fs::copy_file(path_, path_ + ".damaged", fs::copy_options::overwrite_existing, error);
      if (error) return fail("the damaged file could not be kept: {}", error.message());
    }
    // A journal left by some earlier file of this name would be rolled back into the new one.
    fs::remove(path_ + "-journal", error);
    return partial.file.replace(partial_path_, path_, file_);
  }

  std::string path_;
  std::string partial_path_;
  Descriptor file_;  // Locked; none until the store exists.
};

}  // namespace

Result<StoreLabel> read_store_label(const std::string& name) {
  using enum StoreLabel::Kind;
  const Result<Descriptor> file = Descriptor::open_to_read(name);
  TALUS_TRY(file);
  if (!*file) return StoreLabel{absent};
  std::array<unsigned char, 72> header{};
  const Result<std::size_t> size = file->read(header);
  TALUS_TRY(size);
  const auto big_endian = [&](int at) {
    return std::uint32_t{header[at]} << 24 | header[at + 1] << 16 | header[at + 2] << 8 | header[at + 3];
  };
  constexpr int user_version_at = 60;
  constexpr int application_id_at = 68;
  if (big_endian(application_id_at) != sqlite_application_id) return StoreLabel{*size == 0 ? empty : foreign};
  return StoreLabel{ours, static_cast<int>(big_endian(user_version_at))};
}

Transaction read_store(const std::string& name) {
  const std::string path = real_path(name);
  auto database = Database::open(path);
  TALUS_TRY(database);
  // A transaction takes its lock at its first read.
  const Result<> begun = database->run("BEGIN; SELECT 1 FROM records LIMIT 0");
  if (!begun && database->busy()) return std::unexpected(begun.error());
  return std::make_unique<SqliteStore>(std::move(*database), path);
}

Result<std::map<std::string, std::string>> salvage_store(const std::string& name) {
  const Transaction no_writer = read_store(name);
  TALUS_TRY(no_writer);
  return read_file(name, max_salvage_bytes).and_then(Database::salvage);
}

Result<std::unique_ptr<StoreClaim>> claim_store(const std::string& name) {
  auto claim = std::make_unique<FileClaim>(real_path(name));
  TALUS_TRY(claim->acquire());
  return claim;
}

Transaction open_scratch_store() {
  const Result<std::string> path = make_scratch_file();
  TALUS_TRY(path);
  auto database = Database::open(*path);
  const Result<> made = database.and_then([](Database& opened) {
    return opened.run("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE")
        .and_then([&] { return opened.create(0); });
  });
  std::remove(path->c_str());
  TALUS_TRY(made);
  return std::make_unique<SqliteStore>(std::move(*database), *path);
}

}  // namespace talus

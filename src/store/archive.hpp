#pragma once

#include <array>
#include <functional>
#include <vector>

#include "store/key_value.hpp"
#include "talus/store/save_file.hpp"

// A store of compressed, checksummed records, with an index that shows when one is missing or out of date.
namespace talus {

/// Records by key, each read and checked when it is called.
using Records = std::map<std::string, std::function<Result<std::string>()>>;

class RecordSink {
 public:
  virtual ~RecordSink() = default;
  /// A `vital` record is one that a recovery cannot do without.
  virtual Result<> put(const std::string& key, std::string_view bytes, bool vital) = 0;
  virtual Result<> erase(const std::string& key) = 0;
};

/// The checksum of every record, in buckets by its key's, so that a small change rewrites little.
using RecordIndex = std::array<std::map<std::string, std::uint32_t>, 256>;

/// A value as it is stored.
std::string seal_record(std::string_view key, std::string_view bytes);
Result<std::string> unseal_record(std::string_view key, std::string_view value);

struct Archive {
  StoredKind kind = StoredKind::save;
  int version = store_format_version;
  Records records;
  RecordIndex index;
  std::array<std::uint32_t, 256> bucket_sums{};
  std::uint32_t manifest_sum = 0;
  std::uint64_t stamp = 0;
  /// Checks all that reading every record would not, and if asked their checksums too.
  std::function<Result<>(bool with_records)> check;
};

/// Its records are of this version, whatever the file's was. Errors name the file.
Result<Archive> open_archive(const std::string& path);
/// Whatever is sound in it, with what is known to be missing among the records that fail. It has no index or checks.
Result<Archive> salvage_archive(const std::string& path, std::vector<std::string>& lost);

/// An error about a damaged file.
std::unexpected<Error> damaged(const std::string& path, const Error& cause);

/// Writes transactions to an archive that it has claimed.
class ArchiveWriter {
 public:
  using Writing = std::function<Result<>(RecordSink&)>;

  ArchiveWriter(std::string path, StoredKind kind) : path_(std::move(path)), kind_(kind) {}

  /// Errors give the cause alone.
  Result<> claim();
  void release() { claim_.reset(); }

  /// Goes on from a file that was read.
  void adopt(const Archive& archive);
  /// Adds to the file. Gives nothing, and does not call `writing`, if something else has changed it since it was last
  /// read or written here.
  Result<std::optional<SaveFile::Written>> update(const Writing& writing);
  Result<SaveFile::Written> replace(const Writing& writing);

 private:
  Result<SaveFile::Written> transact(KeyValueStore& store, const Writing& writing, bool fresh);

  std::string path_;
  StoredKind kind_;
  std::unique_ptr<StoreClaim> claim_;
  RecordIndex index_;
  std::array<std::uint32_t, 256> bucket_sums_{};
  std::uint32_t manifest_sum_ = 0;
  std::optional<std::uint64_t> stamp_;
};

}  // namespace talus

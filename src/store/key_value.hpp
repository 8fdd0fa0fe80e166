#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "talus/core/error.hpp"

// All that saves need of a platform: SQLite files natively, and no more than IndexedDB and Web Locks offer. Calls may
// block. Errors give the cause alone, and the caller names the store.
namespace talus {

/// One transaction on a named store. What is put is lost unless `commit` succeeds.
class KeyValueStore {
 public:
  virtual ~KeyValueStore() = default;

  /// Nothing if there is no such key.
  virtual Result<std::optional<std::string>> get(std::string_view key) = 0;
  virtual Result<> put(std::string_view key, std::string_view value) = 0;
  virtual Result<> erase(std::string_view key) = 0;
  /// Makes all of it durable, or none.
  virtual Result<> commit() = 0;

  /// Checks the platform's own structures.
  virtual Result<> check() = 0;
  /// Changes whenever anything writes to the store: as it was at the start, or as `commit` left it.
  virtual std::uint64_t stamp() const = 0;
};

/// What can be told of a store without opening it.
struct StoreLabel {
  enum class Kind : std::uint8_t { absent, empty, foreign, ours };
  Kind kind = Kind::absent;
  int version = 0;
};

Result<StoreLabel> read_store_label(const std::string& name);
/// It sees the store as it is now, for as long as it lives. Fails if a writer is in the way for long.
Result<std::unique_ptr<KeyValueStore>> read_store(const std::string& name);
/// Every pair that can still be reached in a store, however damaged.
Result<std::map<std::string, std::string>> salvage_store(const std::string& name);

/// The sole right to write a store, among all processes.
class StoreClaim {
 public:
  virtual ~StoreClaim() = default;

  /// Goes on from what the store holds.
  virtual Result<std::unique_ptr<KeyValueStore>> update() = 0;
  /// Starts from nothing. With `keep_old`, what the store held stays under its name plus ".damaged".
  virtual Result<std::unique_ptr<KeyValueStore>> replace(int version, bool keep_old) = 0;
};

/// The store need not exist. The claim must outlive its transactions.
Result<std::unique_ptr<StoreClaim>> claim_store(const std::string& name);

/// A store with no name, which goes with the process. Each `put` stands by itself, with no `commit`.
Result<std::unique_ptr<KeyValueStore>> open_scratch_store();

}  // namespace talus

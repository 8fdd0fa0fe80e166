// Stores in IndexedDB, through web/site/runtime/storage.js. A transaction gathers its changes here, and `commit` hands
// them all to one transaction of the browser's.
#include <cstring>
#include <sstream>

#include "store/key_value.hpp"
#include "talus/core/detail/page.hpp"
#include "talus/store/save_folder.hpp"

namespace talus {
namespace {

using StoredPairs = std::map<std::string, std::string>;
using OpenedStore = Result<std::unique_ptr<KeyValueStore>>;

// To and from the page, keys and values go in turn, each as 32 bits of length and its bytes.
void append_field(std::string& packed, std::string_view field) {
  const auto length = static_cast<std::uint32_t>(field.size());
  packed.append(reinterpret_cast<const char*>(&length), sizeof length).append(field);
}

std::string take_field(std::string_view& packed) {
  std::uint32_t length = 0;
  std::memcpy(&length, packed.data(), sizeof length);
  std::string field(packed.substr(sizeof length, length));
  packed.remove_prefix(sizeof length + length);
  return field;
}

struct StoreContents {
  std::uint64_t stamp = 0;
  StoredPairs pairs;
};

// All of a store as of one moment, or its stamp and only the pair of `key`.
Result<StoreContents> fetch_store(const std::string& name, std::optional<std::string_view> key = {}) {
  return ask_page("storage.read", format_text("{},{}", quoted_for_page(name), !key), std::string(key.value_or("")))
      .transform([](const std::string& packed) {
        std::string_view rest = packed;
        StoreContents contents{std::stoull(take_field(rest))};
        while (!rest.empty()) {
          std::string& value = contents.pairs[take_field(rest)];
          value = take_field(rest);
        }
        return contents;
      });
}

std::optional<std::string> value_among(const StoredPairs& pairs, std::string_view key) {
  const auto found = pairs.find(std::string(key));
  return found != pairs.end() ? std::optional(found->second) : std::nullopt;
}

// What was read of a store, or a scratch store.
class MemoryStore final : public KeyValueStore {
 public:
  explicit MemoryStore(StoreContents contents) : contents_(std::move(contents)) {}

  Result<std::optional<std::string>> get(std::string_view key) override { return value_among(contents_.pairs, key); }
  Result<> put(std::string_view key, std::string_view value) override {
    contents_.pairs[std::string(key)] = value;
    return {};
  }
  Result<> erase(std::string_view key) override {
    contents_.pairs.erase(std::string(key));
    return {};
  }
  Result<> commit() override { return fail("it is not open for writing"); }
  Result<> check() override { return {}; }
  std::uint64_t stamp() const override { return contents_.stamp; }

 private:
  StoreContents contents_;
};

class IndexedTransaction final : public KeyValueStore {
 public:
  struct Replacing {
    int version = 0;
    bool keep_old = false;
  };

  IndexedTransaction(std::string name, std::uint64_t stamp, std::optional<Replacing> replacing)
      : name_(std::move(name)), stamp_(stamp), replacing_(replacing) {}

  Result<std::optional<std::string>> get(std::string_view key) override {
    if (const auto changed = changes_.find(std::string(key)); changed != changes_.end()) return changed->second;
    if (replacing_) return std::nullopt;
    return fetch_store(name_, key).transform([&](const StoreContents& found) { return value_among(found.pairs, key); });
  }

  Result<> put(std::string_view key, std::string_view value) override {
    changes_[std::string(key)] = value;
    return {};
  }

  Result<> erase(std::string_view key) override {
    changes_[std::string(key)].reset();
    return {};
  }

  Result<> commit() override {
    std::string erased;
    std::string put;
    for (const auto& [key, value] : changes_) {
      append_field(value ? put : erased, key);
      if (value) append_field(put, *value);
    }
    const std::string anew =
        replacing_ ? format_text(R"({{"version":{},"keepOld":{}}})", replacing_->version, replacing_->keep_old)
                   : "null";
    return ask_page("storage.commit", format_text("{},{},{}", quoted_for_page(name_), anew, erased.size()),
                    erased + put)
        .transform([&](const std::string& stamp) { stamp_ = std::stoull(stamp); });
  }

  Result<> check() override { return {}; }
  std::uint64_t stamp() const override { return stamp_; }

 private:
  std::string name_;
  std::uint64_t stamp_;
  std::optional<Replacing> replacing_;
  std::map<std::string, std::optional<std::string>> changes_;
};

// Holds a Web Lock, which shuts out other tabs.
class LockClaim final : public StoreClaim {
 public:
  explicit LockClaim(std::string name) : name_(std::move(name)) {}
  ~LockClaim() override { std::ignore = ask_page("storage.release", quoted_for_page(name_)); }
  LockClaim(const LockClaim&) = delete;
  LockClaim& operator=(const LockClaim&) = delete;

  OpenedStore update() override {
    return fetch_store(name_, "").transform([&](const StoreContents& found) {
      return std::make_unique<IndexedTransaction>(name_, found.stamp, std::nullopt);
    });
  }

  OpenedStore replace(int version, bool keep_old) override {
    return std::make_unique<IndexedTransaction>(name_, 0, IndexedTransaction::Replacing{version, keep_old});
  }

 private:
  std::string name_;
};

}  // namespace

Result<StoreLabel> read_store_label(const std::string& name) {
  return ask_page("storage.version", quoted_for_page(name)).transform([](const std::string& version) {
    return version.empty() ? StoreLabel{} : StoreLabel{StoreLabel::Kind::ours, std::stoi(version)};
  });
}

OpenedStore read_store(const std::string& name) {
  return fetch_store(name).transform(
      [](StoreContents found) { return std::make_unique<MemoryStore>(std::move(found)); });
}

Result<StoredPairs> salvage_store(const std::string& name) {
  return fetch_store(name).transform([](StoreContents found) { return std::move(found.pairs); });
}

Result<std::unique_ptr<StoreClaim>> claim_store(const std::string& name) {
  TALUS_TRY(ask_page("storage.claim", quoted_for_page(name)));
  return std::make_unique<LockClaim>(name);
}

// Far edits stay in memory, compressed. What a closed tab left in IndexedDB would count against the quota of saves.
OpenedStore open_scratch_store() { return std::make_unique<MemoryStore>(StoreContents{}); }

std::string user_data_folder(std::string_view program) { return format_text("/saves/{}", program); }

std::string user_config_folder(std::string_view program) { return format_text("/settings/{}", program); }

std::vector<std::string> saves_in(const std::string& folder) {
  std::istringstream names(ask_page("storage.list", quoted_for_page(folder)).value_or(""));
  std::vector<std::string> paths;
  for (std::string name; std::getline(names, name, '\0');) paths.push_back(name);
  return paths;
}

Result<> write_preferences(const std::string& path, std::string_view text) {
  TALUS_TRY(ask_page("storage.keep", quoted_for_page(path), std::string(text)));
  return {};
}

std::string read_preferences(const std::string& path) {
  std::string text = ask_page("storage.kept", quoted_for_page(path)).value_or("");
  return text.size() <= max_preferences_bytes ? text : "";
}

}  // namespace talus

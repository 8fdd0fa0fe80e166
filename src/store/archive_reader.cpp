#include <algorithm>

#include "store/codec.hpp"
#include "store/manifest.hpp"
#include "store/migration.hpp"

namespace talus {
namespace {

using Rows = std::map<std::string, std::string>;

std::unexpected<Error> unreadable(const std::string& path, const Error& cause) {
  return fail("cannot read {}: {}", path, cause.message);
}

Result<> refuse_newer(const std::string& path, int version) {
  if (version <= store_format_version) return {};
  return fail("{} is in version {} of the format, which is newer than this program's {}", path, version,
              store_format_version);
}

// Of a file that exists and is not known to be newer.
Result<StoreLabel> readable_label(const std::string& path) {
  const Result<StoreLabel> label = read_store_label(path);
  if (!label) return unreadable(path, label.error());
  if (label->kind == StoreLabel::Kind::absent) return unreadable(path, {"No such file or directory"});
  if (label->kind == StoreLabel::Kind::empty) return fail("{} is empty", path);
  TALUS_TRY(refuse_newer(path, label->version));
  return label;
}

// The sealed value, which must be the one that `checksum` promises, if given.
Result<std::string> fetch_value(KeyValueStore& store, std::string_view key, std::optional<std::uint32_t> checksum) {
  auto value = store.get(key);
  TALUS_TRY(value);
  if (!*value) return fail("it is missing");
  if (!is_sealed(key, **value)) return fail("its checksum is wrong");
  if (checksum && checksum_in(**value) != *checksum) return fail("it is from another save");
  return std::move(**value);
}

Result<std::string> fetch_record(KeyValueStore& store, std::string_view key, std::optional<std::uint32_t> checksum) {
  return fetch_value(store, key, checksum).and_then([&](const std::string& value) {
    return unseal_record(key, value);
  });
}

Result<Manifest> parse_manifest(const std::string& bytes) {
  Manifest manifest;
  return from_bytes(bytes, [&](StateVisitor& reader) { manifest.visit(reader); }).transform([&] { return manifest; });
}

Result<> parse_bucket(const std::string& bytes, std::map<std::string, std::uint32_t>& bucket) {
  return from_bytes(bytes, [&](StateVisitor& reader) {
    visit_map(reader, bucket, [&](std::uint32_t& checksum) { reader(checksum); });
  });
}

std::unexpected<Error> in_record(std::string_view key, const Error& cause) {
  return fail("the record \"{}\": {}", key, cause.message);
}

Result<> read_index(KeyValueStore& store, int version, Archive& archive) {
  const Result<Manifest> manifest = fetch_value(store, manifest_key, {}).and_then([&](const std::string& value) {
    archive.manifest_sum = checksum_in(value);
    return unseal_record(manifest_key, value).and_then(parse_manifest);
  });
  if (!manifest) return in_record(manifest_key, manifest.error());
  if (manifest->version != version) return fail("its header and its manifest name different versions");
  archive.kind = manifest->kind;
  archive.version = version;
  for (const Manifest::Bucket& bucket : manifest->buckets) {
    const std::string key = bucket_key(bucket.number);
    const Result<> read = fetch_record(store, key, bucket.checksum).and_then([&](const std::string& bytes) {
      return parse_bucket(bytes, archive.index[bucket.number]);
    });
    if (!read) return in_record(key, read.error());
    archive.bucket_sums[bucket.number] = bucket.checksum;
  }
  return {};
}

// What the index promised, as far as that is sound itself.
std::map<std::string, std::uint32_t> salvage_index(const Rows& rows) {
  std::map<std::string, std::uint32_t> promised;
  for (std::size_t number = 0; number < std::tuple_size_v<RecordIndex>; ++number) {
    const auto row = rows.find(bucket_key(number));
    std::map<std::string, std::uint32_t> bucket;
    const auto parse = [&](const std::string& bytes) { return parse_bucket(bytes, bucket); };
    if (row != rows.end() && unseal_record(row->first, row->second).and_then(parse)) promised.merge(bucket);
  }
  return promised;
}

Result<std::string> salvage_record(const Rows& rows, const std::string& key) {
  const auto read = [&](const std::string& at) -> Result<std::string> {
    const auto row = rows.find(at);
    if (row == rows.end()) return fail("it is missing");
    return unseal_record(at, row->second);
  };
  Result<std::string> bytes = read(key);
  if (bytes) return bytes;
  Result<std::string> spare = read(std::string(spare_prefix) + key);
  return spare ? spare : bytes;
}

}  // namespace

std::unexpected<Error> damaged(const std::string& path, const Error& cause) {
  return fail("{} is damaged: {}", path, cause.message);
}

Result<Archive> open_archive(const std::string& path) {
  const Result<StoreLabel> label = readable_label(path);
  TALUS_TRY(label);
  if (label->kind != StoreLabel::Kind::ours)
    return fail("{} is not a Talus save or recording, or its header is damaged", path);
  auto opened = read_store(path);
  if (!opened) return unreadable(path, opened.error());
  const std::shared_ptr<KeyValueStore> store = std::move(*opened);
  Archive archive{.stamp = store->stamp()};
  if (const Result<> read = read_index(*store, label->version, archive); !read) return damaged(path, read.error());

  auto promised = std::make_shared<std::vector<std::pair<std::string, std::uint32_t>>>();
  for (const auto& bucket : archive.index) promised->insert(promised->end(), bucket.begin(), bucket.end());
  for (const auto& [key, checksum] : *promised) {
    if (!key.starts_with(spare_prefix)) archive.records[key] = [=] { return fetch_record(*store, key, checksum); };
  }
  archive.check = [store, promised](bool with_records) -> Result<> {
    for (const auto& [key, checksum] : *promised) {
      if (!with_records && !key.starts_with(spare_prefix)) continue;
      if (const auto value = fetch_value(*store, key, checksum); !value) return in_record(key, value.error());
    }
    return store->check();
  };
  if (const Result<> done = migrate(archive.records, archive.kind, archive.version); !done)
    return damaged(path, done.error());
  return archive;
}

Result<Archive> salvage_archive(const std::string& path, std::vector<std::string>& lost) {
  const Result<StoreLabel> label = readable_label(path);
  TALUS_TRY(label);
  auto salvaged = salvage_store(path);
  if (!salvaged) return unreadable(path, salvaged.error());
  const auto rows = std::make_shared<const Rows>(std::move(*salvaged));
  const Result<Manifest> manifest = salvage_record(*rows, std::string(manifest_key)).and_then(parse_manifest);
  Archive archive{.kind = manifest ? manifest->kind : StoredKind::save,
                  .version = manifest ? manifest->version : label->version};
  TALUS_TRY(refuse_newer(path, archive.version));

  std::map<std::string, std::uint32_t> known = salvage_index(*rows);
  for (const auto& [key, value] : *rows) {
    if (!is_sealed(key, value) || key == manifest_key || key == "spare/manifest" || key.starts_with("index/")) continue;
    if (known.try_emplace(key, checksum_in(value)).first->second != checksum_in(value))
      archive.records[key] = []() -> Result<std::string> { return fail("it is from another save"); };
  }
  for (const auto& [stored_key, checksum] : known) {
    const std::string key = stored_key.substr(stored_key.starts_with(spare_prefix) ? spare_prefix.size() : 0);
    archive.records.try_emplace(key, [rows, key] { return salvage_record(*rows, key); });
  }
  std::erase_if(archive.records, [](const auto& record) { return record.first.starts_with(spare_prefix); });
  if (archive.records.empty()) return fail("{} holds nothing that can be recovered", path);
  if (!manifest) {
    lost.emplace_back("the manifest, without which more may be missing than is listed");
  } else if (manifest->records > known.size()) {
    lost.push_back(format_text("up to {} records whose names are lost too", manifest->records - known.size()));
  }
  if (const Result<> done = migrate(archive.records, archive.kind, archive.version); !done)
    return damaged(path, done.error());
  return archive;
}

bool is_stored_file(const std::string& path) {
  const Result<StoreLabel> label = read_store_label(path);
  return path.ends_with(".talus") || (label && label->kind == StoreLabel::Kind::ours);
}

Result<StoredKind> stored_kind(const std::string& path) {
  return open_archive(path).transform([](const Archive& archive) { return archive.kind; });
}

Result<int> stored_version(const std::string& path) {
  return readable_label(path).transform([](const StoreLabel& label) { return label.version; });
}

}  // namespace talus

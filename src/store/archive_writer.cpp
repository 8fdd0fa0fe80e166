#include "store/codec.hpp"
#include "store/manifest.hpp"

namespace talus {
namespace {

constexpr std::size_t max_spare_bytes = 1 << 20;

// Keeps its changes to the index apart, so that a transaction that fails leaves no trace.
class IndexedSink final : public RecordSink {
 public:
  IndexedSink(KeyValueStore& store, const RecordIndex& index) : store_(store), index_(index) {}

  Result<> put(const std::string& key, std::string_view bytes, bool vital) override {
    if (bytes.size() > max_record_bytes) return fail("the record \"{}\" is over {} bytes", key, max_record_bytes);
    if (vital && bytes.size() <= max_spare_bytes) {
      spares_.emplace_back(std::string(spare_prefix) + key, bytes);
    } else if (vital) {
      TALUS_TRY(erase(std::string(spare_prefix) + key));
    }
    ++written.records;
    return store(key, bytes).transform([&](std::uint32_t checksum) { bucket_for(key)[key] = checksum; });
  }

  Result<> erase(const std::string& key) override {
    const std::string spare = std::string(spare_prefix) + key;
    if (index_[bucket_of(spare)].contains(spare)) TALUS_TRY(erase(spare));
    ++written.records;
    bucket_for(key).erase(key);
    return store_.erase(key);
  }

  // Late, to lie far from their originals.
  Result<> write_spares() {
    for (const auto& [key, bytes] : spares_) TALUS_TRY(put(key, bytes, false));
    return {};
  }

  Result<std::uint32_t> store(std::string_view key, std::string_view bytes) {
    const std::string value = seal_record(key, bytes);
    written.bytes += value.size();
    return store_.put(key, value).transform([&] { return checksum_in(value); });
  }

  std::map<std::size_t, RecordIndex::value_type> changed_buckets;
  SaveFile::Written written;

 private:
  RecordIndex::value_type& bucket_for(const std::string& key) {
    const std::size_t number = bucket_of(key);
    return changed_buckets.try_emplace(number, index_[number]).first->second;
  }

  KeyValueStore& store_;
  const RecordIndex& index_;
  std::vector<std::pair<std::string, std::string>> spares_;
};

// Whether the file at `path` must be kept when it is replaced. Fails for one that must not be replaced at all.
Result<bool> is_worth_keeping(const std::string& path) {
  const Result<StoreLabel> label = read_store_label(path);
  TALUS_TRY(label);
  if (label->kind == StoreLabel::Kind::absent || label->kind == StoreLabel::Kind::empty) return false;
  if (!is_stored_file(path)) return fail("it exists, and is not a Talus save or recording");
  if (label->version > store_format_version) {
    return fail("it is in version {} of the format, which is newer than this program's {}", label->version,
                store_format_version);
  }
  const Result<Archive> archive = open_archive(path);
  return !archive || !archive->check(true);
}

}  // namespace

Result<> ArchiveWriter::claim() {
  if (claim_) return {};
  return claim_store(path_).transform([&](std::unique_ptr<StoreClaim> claim) { claim_ = std::move(claim); });
}

void ArchiveWriter::adopt(const Archive& archive) {
  index_ = archive.index;
  bucket_sums_ = archive.bucket_sums;
  manifest_sum_ = archive.manifest_sum;
  stamp_ = archive.stamp;
}

Result<std::optional<SaveFile::Written>> ArchiveWriter::update(const Writing& writing) {
  TALUS_TRY(claim());
  const Result<StoreLabel> label = read_store_label(path_);
  TALUS_TRY(label);
  if (label->kind != StoreLabel::Kind::ours || label->version != store_format_version) return std::nullopt;
  const auto store = claim_->update();
  // A save that cannot be opened may still be replaced, which meets the same obstacle if it is a real one. A
  // recording cannot, so it goes on even where a failed write has changed the stamp.
  if (!store && kind_ == StoredKind::recording) return std::unexpected(store.error());
  if (!store || (kind_ == StoredKind::save && (*store)->stamp() != stamp_)) return std::nullopt;
  // A stamp is only as fine as the file system's clock.
  const auto manifest = (*store)->get(manifest_key);
  if (!manifest || checksum_in(manifest->value_or("")) != manifest_sum_) return std::nullopt;
  return transact(**store, writing, false);
}

Result<SaveFile::Written> ArchiveWriter::replace(const Writing& writing) {
  TALUS_TRY(claim());
  const Result<bool> keep = is_worth_keeping(path_);
  TALUS_TRY(keep);
  const auto store = claim_->replace(store_format_version, *keep);
  TALUS_TRY(store);
  stamp_.reset();
  index_ = {};
  return transact(**store, writing, true);
}

Result<SaveFile::Written> ArchiveWriter::transact(KeyValueStore& store, const Writing& writing, bool fresh) {
  IndexedSink sink(store, index_);
  // This holds the manifest's place at the start of the file.
  if (fresh) TALUS_TRY(store.put(manifest_key, {}));
  TALUS_TRY(writing(sink));
  TALUS_TRY(sink.write_spares());
  if (!fresh && sink.changed_buckets.empty()) return sink.written;

  Manifest manifest{.kind = kind_};
  auto sums = bucket_sums_;
  for (std::uint32_t number = 0; number < index_.size(); ++number) {
    const auto changed = sink.changed_buckets.find(number);
    const bool is_changed = changed != sink.changed_buckets.end();
    RecordIndex::value_type& bucket = is_changed ? changed->second : index_[number];
    if (is_changed && bucket.empty()) TALUS_TRY(store.erase(bucket_key(number)));
    if (bucket.empty()) continue;
    if (is_changed) {
      const auto sum = sink.store(bucket_key(number), to_bytes([&](StateVisitor& writer) {
                                    visit_map(writer, bucket, [&](std::uint32_t& checksum) { writer(checksum); });
                                  }));
      TALUS_TRY(sum);
      sums[number] = *sum;
    }
    manifest.records += bucket.size();
    manifest.buckets.push_back({number, sums[number]});
  }
  const std::string bytes = to_bytes([&](StateVisitor& writer) { manifest.visit(writer); });
  const auto manifest_sum = sink.store(manifest_key, bytes);
  TALUS_TRY(manifest_sum);
  TALUS_TRY(sink.store(std::string(spare_prefix) += manifest_key, bytes));
  TALUS_TRY(store.commit());

  for (auto& [number, bucket] : sink.changed_buckets) index_[number] = std::move(bucket);
  bucket_sums_ = sums;
  manifest_sum_ = *manifest_sum;
  stamp_ = store.stamp();
  return sink.written;
}

}  // namespace talus

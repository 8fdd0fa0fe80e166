#include "host/saves.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>

namespace talus {
namespace {

// Enough for a game that takes turns between a few slots to write only what changed.
constexpr std::size_t remembered_saves = 4;

std::string identity_of(const std::string& path) {
  std::error_code error;
  const std::filesystem::path real = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? path : real.string();
}

// A file that holds a good save must not get one that cannot be opened.
Result<> check_loadable(const SavedGame& game, const std::string& path) {
  for (const SystemState& system : game.simulation.systems) {
    if (system.spoilt) return fail("cannot save {}: the state of \"{}\" holds a NaN", path, system.name);
  }
  return {};
}

}  // namespace

Saves::Known::Known(const std::string& name) : identity(identity_of(name)), file(name) {}

SaveFile& Saves::find(const std::string& path) {
  const auto found = std::ranges::find(known_, identity_of(path), &Known::identity);
  if (found != known_.end()) {
    known_.splice(known_.begin(), known_, found);
  } else {
    known_.emplace_front(path);
  }
  return known_.front().file;
}

void Saves::release_others() {
  while (known_.size() > remembered_saves) known_.pop_back();
  for (Known& known : known_ | std::views::drop(1)) known.file.release();
}

Result<> Saves::save(const std::string& path, SavedGame game, bool wait) {
  const auto outcome = std::make_shared<Result<>>();
  queue_.wait(remembered_saves);
  {
    const std::scoped_lock lock(mutex_);
    ++status_.pending;
  }
  queue_.post([this, path, game = std::move(game), outcome] {
    const bool was_latest = !known_.empty() && known_.front().identity == identity_of(path);
    SaveFile& file = find(path);
    *outcome = check_loadable(game, path).and_then([&] { return file.save(game); }).transform([](const auto&) {});
    if (*outcome) {
      release_others();
    } else if (!was_latest) {
      known_.pop_front();
    }
    const std::scoped_lock lock(mutex_);
    --status_.pending;
    ++(*outcome ? status_.written : status_.failed);
    if (!*outcome) status_.error = outcome->error().message;
  });
  if (!wait) return {};
  queue_.wait();
  return *outcome;
}

Result<> Saves::load(const std::string& path, bool recover, Pager& pager,
                     const std::function<Result<>(LoadedGame&)>& use) {
  queue_.wait();
  const bool was_latest = !known_.empty() && known_.front().identity == identity_of(path);
  Result<LoadedGame> loaded = find(path).load(recover, &pager);
  const Result<> used = loaded.and_then(use);
  if (!used) {
    // It may be the damage that was found, which only a whole save mends.
    known_.front().file.forget();
    if (!was_latest) known_.pop_front();
    return used;
  }
  release_others();
  for (Known& known : known_ | std::views::drop(1)) known.file.forget();
  return {};
}

Result<> Saves::claim(const std::string& path) {
  queue_.wait();
  TALUS_TRY(find(path).claim());
  release_others();
  return {};
}

void Saves::close() {
  queue_.wait();
  known_.clear();
}

SaveStatus Saves::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

}  // namespace talus

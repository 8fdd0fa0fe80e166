#include "editor/prefab_users.hpp"

#include <filesystem>
#include <set>

#include "talus/gen/document.hpp"

namespace talus::editor {

std::vector<std::string> other_levels_using(const std::string& prefab_file, const std::string& level) {
  namespace fs = std::filesystem;
  constexpr int max_files = 256;  // This runs between two frames.
  std::error_code ignored;
  const auto whole = [&](const fs::path& path) { return fs::weakly_canonical(fs::absolute(path, ignored), ignored); };
  const fs::path prefab = whole(prefab_file);
  std::set<std::string> users;
  int files = 0;
  for (const fs::path& folder :
       std::set{whole(level).parent_path(), prefab.parent_path(), prefab.parent_path().parent_path()}) {
    for (fs::directory_iterator entry(folder, ignored); entry != fs::directory_iterator() && files < max_files;
         entry.increment(ignored)) {
      const fs::path& path = entry->path();
      if (path.extension() != ".json" || !entry->is_regular_file(ignored) || path == prefab ||
          whole(path) == whole(level))
        continue;
      ++files;
      const auto document = gen::LevelDocument::open(path.string());
      for (const auto& [file, text] : document ? document->files().contents : SourceFiles().contents) {
        if (whole(file) == prefab) users.insert(path.filename().string());
      }
    }
  }
  return {users.begin(), users.end()};
}

}  // namespace talus::editor

#pragma once

#include <map>

#include "talus/core/files.hpp"
#include "talus/gen/json.hpp"

namespace talus::gen {

/// A change at a place in a `LevelDocument`, as by the member of that name.
struct LevelEdit {
  enum class Kind { set, insert, erase };

  Kind kind = Kind::set;
  std::string path;
  std::string json;
};

/// A level and its prefab files, for changing and writing back. A change rewrites only its own bytes, so layout, key
/// order, comments and unknown keys all stay. Places are JSON Pointers, such as "/nodes/3/amp"; one that passes through
/// a `use` goes on in that file. A change that fails changes nothing. Whether the level still opens is not checked.
class LevelDocument {
 public:
  /// A built-in level can be changed, but only saved under another name. `known` files are not read from the disk.
  static Result<LevelDocument> open(const std::string& name_or_file, SourceFiles known = {});

  const std::string& path() const { return path_; }
  /// The present texts, with which `open_level(path(), ...)` opens it.
  SourceFiles files() const;

  struct Found {
    const Json* value;  ///< Valid until the next change.
    std::string file;
    std::string_view text;
  };
  Result<Found> find(std::string_view pointer) const;

  /// Replaces a value, or adds a key to an object.
  Result<> set(std::string_view pointer, std::string_view json);
  /// Puts an item in a list, before the index that ends `pointer`; "-" is the end.
  Result<> insert(std::string_view pointer, std::string_view json);
  Result<> erase(std::string_view pointer);
  Result<> apply(const LevelEdit& edit);
  /// Gives one of its files another text, which with `is_on_disk` is what that file holds.
  Result<> replace(const std::string& file, std::string text, bool is_on_disk = false);
  /// Adds the prefab files that it names and does not have yet, if they can be read.
  void read_used_files(SourceFiles known = {});

  /// What each file held when it was read or last saved. A built-in level is no file.
  std::map<std::string, std::string> on_disk() const;
  /// The files that differ from what was read or last saved.
  std::vector<std::string> changed() const;
  /// Writes those, each atomically. Unless `overwrite`, it writes none if something else has changed one of them.
  Result<> save(bool overwrite = false);
  /// Writes the level elsewhere, with copies of the files that it names by relative paths, and goes on from there.
  /// Unless `overwrite`, it writes none if one would replace a different file or lie outside the new folder. Returns
  /// them.
  Result<std::vector<std::string>> save_as(const std::string& file, bool overwrite = false);

 private:
  struct Part {
    std::string text;
    std::string saved;
    Json root;
  };
  struct Place;

  Result<Place> locate(std::string_view pointer) const;
  Result<> splice(const std::string& file, std::size_t begin, std::size_t end, std::string_view replacement);
  Result<> add_item(const Place& place, std::size_t index, const std::string& item);

  std::string path_;
  bool built_in_ = false;
  std::map<std::string, Part> parts_;
};

}  // namespace talus::gen

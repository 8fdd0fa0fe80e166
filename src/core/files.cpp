#include "talus/core/files.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

namespace talus {
namespace {

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_whole(const std::string& path, std::string_view contents) {
  const File file(std::fopen(path.c_str(), "wb"));
  const bool written = file && std::fwrite(contents.data(), 1, contents.size(), file.get()) == contents.size() &&
                       std::fflush(file.get()) == 0;
  return written ? std::error_code() : last_error();
}

}  // namespace

Result<std::string> read_file(const std::string& path, std::size_t max_bytes) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) return fail("cannot read {}: {}", path, last_error().message());
  std::string contents;
  std::array<char, 16384> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    if (contents.size() + count > max_bytes) return fail("{} is larger than the limit of {} bytes", path, max_bytes);
    contents.append(block.data(), count);
  }
  if (std::ferror(file.get()) != 0) return fail("cannot read {}: {}", path, last_error().message());
  return contents;
}

Result<std::string> SourceFiles::read(const std::string& path, std::size_t max_bytes) {
  if (const auto kept = contents.find(path); kept != contents.end()) {
    if (kept->second.size() > max_bytes) return fail("{} is larger than the limit of {} bytes", path, max_bytes);
    return kept->second;
  }
  if (complete) return fail("cannot read {}: it is not among the files that were kept", path);
  Result<std::string> text = read_file(path, max_bytes);
  if (text) contents.emplace(path, *text);
  return text;
}

bool SourceFiles::has(const std::string& path) const {
  std::error_code ignored;
  return contents.contains(path) || (!complete && std::filesystem::is_regular_file(path, ignored));
}

Result<> write_file(const std::string& path, std::string_view contents) {
  std::error_code ignored;
  // Renaming over a device or a pipe would replace it with a plain file.
  const bool in_place = std::filesystem::is_other(path, ignored);
  const std::string written = in_place ? path : path + ".partial";
  std::error_code error = write_whole(written, contents);
  if (!in_place) {
    if (!error) std::filesystem::rename(written, path, error);
    if (error) std::filesystem::remove(written, ignored);
  }
  if (error) return fail("cannot write {}: {}", path, error.message());
  return {};
}

}  // namespace talus

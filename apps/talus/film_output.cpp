#include "film_output.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "talus/audio/mixer.hpp"
#include "talus/client/pictures.hpp"

namespace talus {
namespace {

// A path with a number in it.
struct Numbering {
  std::string before;
  int digits = 0;
  std::string after;
  std::string sound;  // Where that goes, if anywhere.

  std::string path(std::int64_t number) const { return format_text("{}{:0{}}{}", before, number, digits, after); }
};

// From `%04d` or `####` in a file's name, or else for a folder.
std::optional<Numbering> numbering_in(const std::string& path) {
  const std::size_t name = path.rfind('/') + 1;
  if (std::error_code absent; !path.substr(name).contains('.') || std::filesystem::is_directory(path, absent))
    return Numbering{path + "/", 5, ".png", path + "/sound.wav"};
  if (const std::size_t first = path.find('#', name); first != std::string::npos) {
    const std::size_t end = std::min(path.find_first_not_of('#', first), path.size());
    return Numbering{path.substr(0, first), static_cast<int>(end - first), path.substr(end)};
  }
  const std::size_t first = path.find('%', name);
  const std::size_t last = first == std::string::npos ? first : path.find_first_not_of("0123456789", first + 1);
  if (last == std::string::npos || path[last] != 'd' || last - first > 3) return std::nullopt;
  return Numbering{path.substr(0, first), std::max(std::stoi('0' + path.substr(first + 1, last - first - 1)), 1),
                   path.substr(last + 1)};
}

class NumberedFrames final : public FilmOutput {
 public:
  explicit NumberedFrames(Numbering numbering) : numbering_(std::move(numbering)) {}

  Result<> add(const Image& frame) override { return write_png(numbering_.path(count_++), frame); }
  Result<> finish(std::span<const float> sound) override {
    if (std::error_code absent; std::filesystem::exists(numbering_.path(count_), absent))
      fmt::print(stderr, "talus: warning: {} and any after it are from an earlier film\n", numbering_.path(count_));
    return sound.empty() || numbering_.sound.empty() ? Result<>() : write_wav(numbering_.sound, sound);
  }

 private:
  Numbering numbering_;
  std::int64_t count_ = 0;
};

}  // namespace

Result<std::unique_ptr<FilmOutput>> FilmOutput::open(const std::string& path, const FilmFormat& format) {
  if (path.empty()) return fail("the film needs a name");
  const std::optional<Numbering> numbering = numbering_in(path);
  if (numbering && has_extension(numbering->after, ".png")) {
    std::error_code shown_by_the_check;
    std::filesystem::create_directories(std::filesystem::path(numbering->path(0)).parent_path(), shown_by_the_check);
    TALUS_TRY(check_writable(numbering->path(0)));
    return std::make_unique<NumberedFrames>(*numbering);
  }
  TALUS_TRY(check_writable(path));
  if (has_extension(path, ".png") || has_extension(path, ".apng")) return open_animated_png(path, format);
  Result<std::unique_ptr<FilmOutput>> video = open_video(path, format);
  if (!video || *video) return video;
  return fail("{}: a film is .mp4, .mov, .mkv, .webm, .gif, .webp, .png, .apng or .wav, or a folder for frames", path);
}

bool has_extension(std::string_view path, std::string_view extension) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return path.size() >= extension.size() &&
         std::ranges::equal(path.substr(path.size() - extension.size()), extension, {}, lower);
}

Result<> check_writable(const std::string& path) {
  if (std::error_code absent; std::filesystem::is_directory(path, absent)) return fail("{} is a folder", path);
  const Draft trial(path, "");
  if (!std::ofstream(trial.path())) return fail("cannot write {}: {}", path, std::strerror(errno));
  return {};
}

Draft::Draft(std::string of, std::string_view suffix) : of_(std::move(of)) {
  std::error_code no_working_directory;
  path_ = format_text("{}.partial{}", std::filesystem::absolute(of_, no_working_directory).string(), suffix);
}

Draft::~Draft() {
  std::error_code absent;
  std::filesystem::remove(path_, absent);
}

Result<> Draft::publish() {
  std::error_code error;
  std::filesystem::rename(path_, of_, error);
  if (error) return fail("cannot write {}: {}", of_, error.message());
  return {};
}

}  // namespace talus

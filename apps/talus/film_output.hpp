#pragma once

#include <memory>
#include <span>
#include <string>

#include "talus/core/error.hpp"
#include "talus/render/image.hpp"

namespace talus {

struct FilmFormat {
  IVec2 size;
  int fps;
  std::int64_t frames;
};

/// Where the frames of a film go. One that is not finished leaves no file behind, save numbered frames.
class FilmOutput {
 public:
  /// Picks the kind by the name.
  static Result<std::unique_ptr<FilmOutput>> open(const std::string& path, const FilmFormat& format);

  virtual ~FilmOutput() = default;
  virtual Result<> add(const Image& frame) = 0;
  /// After all the frames of the format. `sound` is stereo, or empty; a kind that cannot hold it leaves it out.
  virtual Result<> finish(std::span<const float> sound) = 0;
};

Result<std::unique_ptr<FilmOutput>> open_animated_png(const std::string& path, const FilmFormat& format);
/// Null if the extension is none of a video.
Result<std::unique_ptr<FilmOutput>> open_video(const std::string& path, const FilmFormat& format);

/// In either case.
bool has_extension(std::string_view path, std::string_view extension);
/// Whether a file could be put there. It leaves none.
Result<> check_writable(const std::string& path);

/// A file beside another, which is removed unless it is made to replace that.
class Draft {
 public:
  /// Its name ends with `suffix`.
  Draft(std::string of, std::string_view suffix);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  /// Absolute, so that another program cannot take it for an option or an address.
  const std::string& path() const { return path_; }
  Result<> publish();

 private:
  std::string of_;
  std::string path_;
};

}  // namespace talus

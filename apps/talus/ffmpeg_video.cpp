#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "film_output.hpp"
#include "system_calls.hpp"
#include "talus/audio/mixer.hpp"

namespace talus {
namespace {

struct VideoKind {
  std::string_view extension;
  std::string_view options;  // Each kind has ffmpeg's usual codec, since builds differ in which they include.
  bool has_sound;
};

// Players take video of this size to be BT.709, and most refuse an odd width or height.
constexpr std::string_view for_players =
    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 "
    "-color_primaries bt709 -color_trc iec61966-2-1 -crf 18 -q:v 2";
constexpr std::array<VideoKind, 6> video_kinds{
    {{".mp4", for_players, true},
     {".mov", for_players, true},
     {".mkv", for_players, true},
     {".webm", "-pix_fmt yuv420p -crf 28 -b:v 0", true},
     {".gif", "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4", false},
     {".webp", "-quality 75 -loop 0", false}}};

using Words = std::vector<std::string>;

// `inputs` may have "-" for what is fed to it. `options` are words between spaces.
Result<> start_ffmpeg(ChildProcess& ffmpeg, const Words& inputs, std::string_view options, const std::string& output) {
  Words words{"ffmpeg", "-v", "error", "-y"};
  words.insert(words.end(), inputs.begin(), inputs.end());
  for (const auto word : std::views::split(options, ' ')) words.emplace_back(word.begin(), word.end());
  words.push_back(output);
  return ffmpeg.start(words);
}

// The sound is known only at the end, so a second run adds it, and copies the pictures as they are.
class Video final : public FilmOutput {
 public:
  Video(const std::string& path, const VideoKind& kind) : path_(path), kind_(kind), silent_(path, kind.extension) {}

  Result<> start(const FilmFormat& format) {
    return start_ffmpeg(encoder_,
                        {"-f", "rawvideo", "-pix_fmt", "rgb0", "-s", format_text("{}x{}", format.size.x, format.size.y),
                         "-r", std::to_string(format.fps), "-i", "-"},
                        kind_.options, silent_.path());
  }

  Result<> add(const Image& frame) override { return encoder_.feed(frame.rgba); }

  Result<> finish(std::span<const float> sound) override {
    TALUS_TRY(encoder_.wait());
    if (sound.empty() || !kind_.has_sound) return silent_.publish();
    const Draft track(path_, ".wav");
    Draft whole(path_, format_text(".sound{}", kind_.extension));
    TALUS_TRY(write_wav(track.path(), sound));
    ChildProcess joiner;
    TALUS_TRY(start_ffmpeg(joiner, {"-i", silent_.path(), "-i", track.path()},
                           "-c:v copy -b:a 192k -movflags +faststart", whole.path()));
    TALUS_TRY(joiner.wait());
    return whole.publish();
  }

 private:
  std::string path_;
  VideoKind kind_;
  Draft silent_;
  ChildProcess encoder_;  // It ends before its draft is removed.
};

}  // namespace

Result<std::unique_ptr<FilmOutput>> open_video(const std::string& path, const FilmFormat& format) {
  const auto* kind =
      std::ranges::find_if(video_kinds, [&](const auto& one) { return has_extension(path, one.extension); });
  if (kind == video_kinds.end()) return nullptr;
  auto video = std::make_unique<Video>(path, *kind);
  if (const Result<> started = video->start(format); !started)
    return fail("{}; an animated .png or a folder of frames needs no other program", started.error().message);
  return video;
}

}  // namespace talus

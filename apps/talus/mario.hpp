#pragma once

#include "mario_surfaces.hpp"
#include "mario_voice.hpp"
#include "sm64_library.hpp"
#include "talus/render/figures.hpp"

namespace talus {

/// Runs libsm64's Mario in snapshots of a world. He is outside the simulation, and acts on it through commands, which
/// recordings keep. The library's state is global, so there may be only one of these, on one thread.
class Mario {
 public:
  struct Controls {
    Vec3 look{0, 0, -1};  ///< The camera's.
    Vec2 stick{0};        ///< Right and ahead.
    bool jump = false;
    bool attack = false;
    bool crouch = false;
    bool blasts = false;  ///< As for the platformer.
  };

  /// `scale` is libsm64's units in a metre.
  Mario(Sm64Library library, double scale);
  ~Mario();
  Mario(const Mario&) = delete;
  Mario& operator=(const Mario&) = delete;

  Result<> enter(const Snapshot& world, const DVec3& feet);
  void leave();
  bool present() const { return id_ >= 0; }

  /// Runs the ticks that fall due in `seconds`, and returns the commands for what he did. A button counts if it was
  /// down in any call since the last tick.
  std::vector<Message> advance(const Snapshot& world, const Controls& controls, double seconds);
  /// These two are between his last two ticks.
  DVec3 feet() const;
  Figures::Skin skin() const;
  std::unique_ptr<SoundSource> sound() const { return MarioVoice::source_of(voice_); }

 private:
  struct Moment {
    DVec3 feet{0};
    std::vector<Figures::Skin::Vertex> vertices;  // From the feet.
  };

  void tick(const Snapshot& world, const Controls& controls, std::vector<Message>& commands);
  void move_to(const DVec3& feet);
  void kick(const Snapshot& world, float facing, std::vector<Message>& commands) const;

  Sm64Library library_;
  MarioSpace space_;
  MarioSurfaces surfaces_{library_.call};
  std::shared_ptr<MarioVoice> voice_ = std::make_shared<MarioVoice>();
  std::shared_ptr<const Cutout> texture_;
  std::int32_t id_ = -1;
  Moment before_;
  Moment now_;
  double fraction_ = 0;  // Of a tick.
  sm64::Inputs pressed_;
  bool was_attacking_ = false;
  std::uint32_t action_ = 0;
  bool from_triple_jump_ = false;
};

}  // namespace talus

#include "talus/client/inked_sprites.hpp"

#include "talus/client/inker.hpp"

namespace talus {
namespace {

constexpr Color leather = Color::hex(0x6a4430);
constexpr Color steel = Color::hex(0xc8d0dc);
constexpr Color straw = Color::hex(0xecc870);
constexpr Color ivory = Color::hex(0xfffcf0);

// Lengths are from between the feet, with y down.
class SpriteArtist {
 public:
  SpriteArtist(std::string_view form, const std::map<std::string, std::uint32_t>& colors, const SpriteFrame& frame)
      : form_(form),
        skin_(Color::hex(colors.at("skin"))),
        blush_(Color::hex(colors.at("blush"))),
        hair_(Color::hex(colors.at("hair"))),
        cloth_(Color::hex(colors.at("cloth"))),
        trim_(Color::hex(colors.at("trim"))),
        from_side_(frame.view == SpriteFrame::View::side),
        from_back_(frame.view == SpriteFrame::View::back),
        swing_(frame.step % 2 == 0 ? 0.0F : static_cast<float>(2 - frame.step)) {}

  void draw(Canvas& canvas) {
    const Vec2 feet(SpriteFrame::side / 2, SpriteFrame::side - 2);
    const Vec2 bobbed = feet - Vec2(0, std::abs(swing_));
    pen_.shift(bobbed);
    if (from_side_) arm(1);
    pen_.shift(feet);
    leg(1);
    leg(-1);
    pen_.shift(bobbed);
    if (!from_back_) long_hair();
    trunk();
    if (!from_side_) arm(1);
    arm(-1);
    if (from_back_) long_hair();
    head();
    if (!from_back_) face();
    headgear();
    pen_.draw(canvas);
  }

 private:
  bool is_monster() const { return form_ == "goblin" || form_ == "ghoul"; }
  float ahead() const { return from_side_ ? 4.0F : 0.0F; }

  void leg(float side) {
    const float stride = swing_ * side;
    const Vec2 foot = from_side_ ? Vec2(5 * stride + side, -2.2F - std::max(-stride, 0.0F))
                                 : Vec2(3.6F * side, -2.2F - 2.6F * std::max(stride, 0.0F));
    pen_.limb({from_side_ ? 0 : 3.4F * side, -10}, foot, 4.4F,
              form_ == "knight" ? steel
              : is_monster()    ? skin_
                                : cloth_.shaded(0.6F));
    pen_.blob(foot + Vec2(from_side_ ? 1.2F : 0.3F * side, 0), {from_side_ ? 7.4F : 6, 4.4F}, 2.2F,
              is_monster() ? skin_ : leather);
  }

  void arm(float side) {
    const float stride = -swing_ * side;
    const Vec2 shoulder(from_side_ ? 0 : 6.4F * side, -19.5F);
    Vec2 hand = from_side_ ? Vec2(5.5F * stride, -12.5F) : Vec2(10 * side, -12.5F - 1.8F * stride);
    if (form_ == "ghoul") hand = from_side_ ? Vec2(11, -18.5F + side + stride) : Vec2(9 * side, -17 - stride);
    pen_.limb(shoulder, hand, 4, form_ == "knight" ? steel : form_ == "farmer" ? trim_ : is_monster() ? skin_ : cloth_);
    pen_.ball(hand, 2.5F, skin_);
  }

  void trunk() {
    const float half = from_side_ ? 5.4F : 6.8F;
    if (form_ == "witch") {
      pen_.patch({{{1.5F - half, -23}, {half - 1.5F, -23}, {half + 3 + swing_, -6}, {swing_ - half - 3, -6}}}, cloth_);
      pen_.mark({swing_ - half - 2, -7}, {0, -7}, {half + 2 + swing_, -7}, 1.4F, trim_);
    } else {
      pen_.blob({0, -15.5F}, {2 * half, 15}, 4.5F, cloth_);
    }
    if (form_ == "farmer") {
      for (const float side : {-1.0F, 1.0F})
        pen_.ball({3 * side, -17.5F}, from_side_ || from_back_ ? 0.01F : 0.9F, straw);
    } else if (form_ == "ghoul") {
      pen_.mark({-3, -14}, {-1, -10}, {0, -13});
      pen_.mark({0, -13}, {2, -9}, {4, -12});
    } else {
      pen_.blob({0, -13}, {2 * half + 0.4F, 2.6F}, 0.6F, leather);
      if (!from_back_) pen_.blob({ahead(), -13}, {3.2F, 3.2F}, 0.8F, straw);
    }
    if (form_ != "scout") return;
    const float tail = from_side_ ? -1.0F : 0.55F;
    pen_.patch({{{2 * tail, -22}, {10 * tail, -19.5F + swing_}, {8 * tail, -15.5F + swing_}, {tail, -20}}}, trim_);
    pen_.blob({0, -21.5F}, {2 * half + 1, 4.4F}, 2.2F, trim_);
  }

  void long_hair() {
    if (form_ == "witch") pen_.blob({-ahead(), -27}, {from_side_ ? 20 : 28, 22}, 7, hair_);
  }

  void head() {
    for (const float side : {-1.0F, 1.0F}) {
      if (form_ == "goblin" && (!from_side_ || side < 0)) {
        pen_.patch({{{9 * side, -37}, {22 * side, -40 + swing_}, {17 * side, -31}, {9 * side, -28}}}, skin_);
        if (!from_back_) pen_.mark({13 * side, -33}, {15 * side, -35}, {18 * side, -37}, 1.6F, blush_);
      } else if (!from_side_) {
        pen_.ball({12.3F * side, -31}, 2.5F, skin_);
      }
    }
    const bool hairy = !is_monster() && form_ != "knight";
    pen_.blob({0, -33.5F}, {25, 22}, 10, hairy && from_back_ ? hair_ : skin_);
    if (!hairy || from_back_) return;
    if (from_side_) {
      pen_.blob({-7, -34}, {11.5F, 18}, 5.5F, hair_);
      pen_.ball({-2.5F, -30.5F}, 2.3F, skin_);
    }
    for (const float x : {-8.0F, 8.0F, -3.0F, 3.0F}) {
      if (!from_side_ || x > -5)
        pen_.patch({{{x - 4, -41}, {x + 4, -41}, {1.25F * x, std::abs(x) / 3 - 38.5F}, {x - 4, -41}}}, hair_);
    }
  }

  void face() {
    for (const float side : {-1.0F, 1.0F}) {
      if (from_side_ && side < 0) continue;
      const Vec2 eye(from_side_ ? 6.5F : 5.2F * side, -31.5F);
      if (is_monster()) {
        const float wide = form_ == "ghoul" && side > 0 ? 3.9F : 3;
        pen_.ball(eye - Vec2(0, 1.5F), wide, form_ == "goblin" ? Color::hex(0xffe45c) : ivory);
        pen_.dab(eye + Vec2(0.2F * ahead(), -1.3F), {1.9F, form_ == "goblin" ? 3.4F : 1.9F}, Inker::ink);
        if (form_ == "goblin")
          pen_.mark(eye + Vec2(3 * side, from_side_ ? -3.6F : -5.6F), eye - Vec2(0, 4.8F),
                    eye + Vec2(-3 * side, from_side_ ? -5.6F : -3.6F), 1.3F);
      } else {
        pen_.dab(eye + Vec2(from_side_ ? -2.5F : 2.6F * side, 3.8F), {4, 2.2F}, blush_);
        pen_.dab(eye, {3.2F, 5}, Inker::ink);
        pen_.dab(eye - Vec2(0.45F, 1.1F), Vec2(1.4F), ivory);
      }
    }
    const Vec2 mouth(2 * ahead(), -27);
    const Vec2 half((is_monster() ? 4.5F : 2) * (from_side_ ? 0.55F : 1), 0);
    if (form_ == "goblin")
      pen_.patch({{mouth + Vec2(0.5F, 1.4F), mouth + Vec2(2, 1), mouth + Vec2(1.5F, 2.8F), mouth + Vec2(0.5F, 1.4F)}},
                 ivory);
    pen_.mark(mouth - half, mouth + Vec2(0, form_ == "ghoul" ? -1.5F : 2.2F), mouth + half);
  }

  void headgear() {
    const float back = from_back_ ? -1.0F : 1.0F;  // What is lopsided changes sides.
    if (form_ == "scout") {
      pen_.limb({-6 * back, -45}, {-13 * back, -53 + swing_}, 3.4F, trim_);
      pen_.blob({0, -44}, {23, 10}, 5, cloth_);
      pen_.blob({0.8F * ahead(), -40.5F}, {from_side_ ? 31 : 27, 3.6F}, 1.8F, cloth_.shaded(1.15F));
    } else if (form_ == "witch") {
      pen_.patch({{{-2 * back, -56}, {-12 * back, -53 + swing_}, {-5 * back, -58.5F}, {2 * back, -56.5F}}}, cloth_);
      pen_.patch({{{-10 * back, -42}, {10 * back, -42}, {2 * back, -56.5F}, {-3.5F * back, -56}}}, cloth_);
      pen_.blob({0, -44}, {19, 3.4F}, 1, trim_);
      pen_.blob({0, -40.8F}, {39, 4.6F}, 2.3F, cloth_);
    } else if (form_ == "knight") {
      pen_.blob({-1.5F * ahead(), -50 + swing_ / 2}, {from_side_ ? 17 : 7, 11}, 5, cloth_);
      if (from_back_ || from_side_) pen_.blob({-1.9F * ahead(), -32}, {from_side_ ? 12 : 27, 18}, 5, steel);
      for (const float side : {-1.0F, 1.0F}) {
        if (!from_back_ && !from_side_) pen_.blob({11.6F * side, -32}, {4.6F, 15}, 2.3F, steel);
      }
      pen_.blob({0, -42}, {26, 12}, 6, steel);
      pen_.blob({0, -37.6F}, {28, 3.2F}, 1.6F, trim_);
    } else if (form_ == "farmer") {
      pen_.blob({0, -46}, {20, 11}, 5, straw);
      pen_.blob({0, -43.4F}, {20.4F, 2.8F}, 0.6F, Color::hex(0xd8483e));
      pen_.blob({0, -40.4F}, {38, 4.2F}, 2.1F, straw);
    } else if (form_ == "goblin") {
      for (const float x : {-3.0F, 3.0F, 0.0F})
        pen_.patch({{{x - 2, -43}, {x + 2, -43}, {1.8F * x - ahead(), std::abs(x) - 52}, {x - 2, -43}}}, hair_);
    } else {
      pen_.mark({-8 * back, -40}, {-4 * back, -42}, {0, -41});
      for (const float x : {-6.0F, -3.0F})
        pen_.mark({x * back, -42.6F}, {x * back, -41}, {(x + 0.4F) * back, -39.6F}, 0.7F);
      pen_.limb({3 * back, -44.5F}, {5.5F * back, -48}, 1.4F, hair_);
    }
  }

  std::string_view form_;
  Color skin_;
  Color blush_;
  Color hair_;
  Color cloth_;
  Color trim_;
  bool from_side_;
  bool from_back_;
  float swing_;  // -1 to 1.
  Inker pen_;
};

}  // namespace

bool is_sprite(const Wardrobe& wardrobe, const HeroLook& look) { return look.at(wardrobe.index_of("form")) != 0; }

void draw_sprite(Canvas& canvas, const Wardrobe& wardrobe, const HeroLook& look, const SpriteFrame& frame) {
  TALUS_ASSERT(is_sprite(wardrobe, look));
  SpriteArtist(wardrobe.chosen(look, "form").name, wardrobe.colors(look), frame).draw(canvas);
}

}  // namespace talus

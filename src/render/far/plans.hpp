#pragma once

#include "render/far/level_field.hpp"

namespace talus {

struct NetPlan {
  IVec3 chunk{0};
  int lod = 0;
  layout::vec4u entries{0};  ///< As in a NetItem.
  Vec2 span{0};              ///< As in a NetJob.
  FieldInputs field;         ///< Without tiles if the chunk is solid.
};

struct PropPlan {
  int prop_class = 0;
  DVec3 origin{0};
  double cell = 1;
  DBox feet;
  double largest_scale = 0;
  std::vector<std::uint32_t> words;  ///< Three a prop.
};

struct PropLooks {
  static constexpr std::size_t quad_words = 9;

  std::vector<layout::PropShape> shapes;
  std::vector<std::uint32_t> quads;
  double size = 0;  ///< Metres from its foot within which every shape lies.
};

}  // namespace talus

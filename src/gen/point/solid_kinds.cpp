#include "gen/point/noise.hpp"
#include "gen/point/point_kinds.hpp"

namespace talus::gen {
namespace {

constexpr float nearest = 0.5F;  // The bias of a cell that is centred on a multiple of its size.

void height_surface(const Value& node, Point& point) {
  point.add(point.coordinate(1) - point.surface(), node["material"].material());
}

void repaint(Point& point, Real condition, const Value& material) {
  point.material = select(condition, static_cast<float>(material.material()), point.material);
}

void material_band(const Value& node, Point& point) {
  const Vec2 a(node["a"].pair());
  const Vec2 b(node["b"].pair());
  const Real in_band = both(within(point.alpha, a.x, a.y), within(point.beta, b.x, b.y));
  repaint(point, both(in_band, equal(point.material, node["from"].real())), node["material"]);
}

// It reaches a voxel into the air, where a smooth surface takes its material from too.
void cover(const Value& node, Point& point) {
  const Vec2 up(node["up"].pair());
  const Real too_steep = up.x > 0 ? less(point.up(), up.x) : 0;
  const Real too_level = up.y < 1 ? less(up.y, point.up()) : 0;
  const Real thickness =
      select(less(point.weight, 0.5F) + too_steep + too_level, -1e9F, point.skin(node["depth"].real()));
  const Real depth = point.surface() - point.coordinate(1);
  const Real is_under = less(thickness, depth);
  const Real takes = node["under"].flag() ? both(is_under, less(0, thickness))
                                          : both(opposite(is_under), less(-point.voxel_size(), depth));
  repaint(point, takes, node["material"]);
}

void fbm3(const Value& node, Point& point) {
  const Noise noise{.scale = node["scale"].real(),
                    .octaves = node["octaves"].integer(),
                    .offset = node["offset"].triple(),
                    .y_ratio = node["y_ratio"].real()};
  const Real distance = (node["threshold"].real() - point.noise_3d(noise)) * node["width"].real();
  node["carve"].flag() ? point.cut(distance) : point.add(distance, node["material"].material());
}

void coarse_solid(const Value& node, Point& point) {
  point.add(select(less(point.voxel_size(), 4), 1e9F, -1e5F), node["material"].material());
}

void solid_box(const Value& node, Point& point) {
  const DVec3 centre = node["center"].triple();
  const Real distance = box_distance(point.coordinate(0, centre.x), point.coordinate(1, centre.y),
                                     point.coordinate(2, centre.z), node["half"].triple());
  const std::string& mode = node["mode"].text();
  if (mode == "add") point.add(distance, node["material"].material());
  if (mode == "cut") point.cut(distance);
  if (mode == "clip") point.distance = max(point.distance, distance);
}

void lattice_y(const Value& node, Point& point) {
  const auto [index, offset] = point.cell(1, node["spacing"].real(), nearest);
  point.storey = index;
  point.storey_offset = offset;
}

void slabs_y(const Value& node, Point& point) {
  const Real distance = abs(point.storey_offset - node["y"].real()) - node["half_thickness"].real();
  node["cut"].flag() ? point.cut(distance) : point.add(distance, node["material"].material());
}

void grid_holes(const Value& node, Point& point) {
  const float size = node["cell"].real();
  const Point::Cell x = point.cell(0, size, 0);
  const Point::Cell z = point.cell(2, size, 0);
  const Real hole = box_distance(x.offset - size / 2, point.storey_offset, z.offset - size / 2, node["half"].triple());
  const Real is_open = less(point.hash(x.index, point.storey, z.index), node["chance"].real());
  point.distance = select(is_open, max(point.distance, -hole), point.distance);
}

// The nearest point of a jittered grid.
struct Post {
  Post(const Value& node, const Point& point, const IVec2& x_salt, const IVec2& z_salt)
      : x(point.cell(0, node["spacing"].real(), nearest)), z(point.cell(2, node["spacing"].real(), nearest)) {
    x.offset = x.offset - (random(point, x_salt) - 0.5F) * node["jitter"].real();
    z.offset = z.offset - (random(point, z_salt) - 0.5F) * node["jitter"].real();
  }

  Real random(const Point& point, const IVec2& salt) const { return point.hash(x.index, z.index, 0, {salt, 0}); }
  Real size(const Point& point, const IVec2& salt, const Vec2& range) const {
    return range.x + random(point, salt) * range.y;
  }

  Point::Cell x, z;
};

void pillars_xz(const Value& node, Point& point) {
  const Post post(node, point, {0, 0}, {311, 77});
  point.add(max(abs(post.x.offset), abs(post.z.offset)) - post.size(point, {9, -4}, node["girth"].pair()),
            node["material"].material());
}

void shafts_xz(const Value& node, Point& point) {
  const Post post(node, point, {41, 13}, {-7, 99});
  point.shaft_x = post.x.offset;
  point.shaft_z = post.z.offset;
  point.shaft_radius = post.size(point, {0, 0}, node["radius"].pair());
  point.shaft_distance = length(point.shaft_x, point.shaft_z) - point.shaft_radius;
}

void shafts_cut(const Value& /*node*/, Point& point) { point.cut(point.shaft_distance); }

void add_where(Point& point, Real condition, Real distance, const Value& material) {
  point.add(select(condition, distance, 1e9F), material.material());
}

void beams(const Value& node, Point& point) {
  const float every = node["every"].real();
  const Real beyond_side = abs(point.shaft_z) - node["half_width"].real();
  const Real beyond_end = length(point.shaft_x, point.shaft_z) - (point.shaft_radius + node["reach"].real());
  const Real beyond_deck = abs(point.storey_offset + node["y"].real()) - node["half_height"].real();
  add_where(point, equal(floor(point.storey / every + 0.5F) * every, point.storey),
            max(max(beyond_side, beyond_end), beyond_deck), node["material"]);
}

void walls(const Value& node, Point& point) {
  const int across = node["axis"].text() == "z" ? 2 : 0;
  const Point::Cell wall = point.cell(across, node["spacing"].real(), nearest);
  Real distance = abs(wall.offset) - node["half_thickness"].real();
  if (const Value door = node["door"]; door.given()) {
    const Point::Cell bay = point.cell(2 - across, door["cell"].real(), nearest);
    const Real roll = point.hash(wall.index, bay.index, point.storey, {0, 0, door["salt"].integer()});
    const Real opening =
        box_distance(wall.offset, point.storey_offset + door["y"].real(), bay.offset, door["half"].triple());
    distance = select(less(roll, door["chance"].real()), max(distance, -opening), distance);
  }
  const Real roll = point.hash(wall.index, point.storey, 0, {node["salt"].integer(), 0, 0});
  add_where(point, less(roll, node["chance"].real()), distance, node["material"]);
}

}  // namespace

void add_solid_kinds(std::vector<NodeKind>& kinds) {
  using namespace field;
  constexpr Limits any_size{0, world_limit};
  constexpr Limits any_spacing{0.1, world_limit};
  constexpr Limits any_salt{-2147483647, 2147483647};
  const Port sdf = port("sdf");
  const Port lattice = port("lattice");
  const Field lod =
      word("lod", {"auto", "all", "fine", "coarse"},
           "The voxels at which it acts; coarse ones are 4 m or more. `auto` is `all` for a box, else `fine`");
  const Field rock = material("material").or_else(1);
  const Field fabric = material("material").or_else(2);
  const Field spacing = length("spacing", any_spacing, "From one to the next").like("12");
  const Field jitter = length("jitter", any_size, "The width of the square within which each is moved");
  const Field half_thickness = length("half_thickness", any_size, "From its middle to each face").like("0.3");
  const Field half = numbers("half", 3, any_size, "Half its size").like("[2, 2, 2]").in("m");
  const Field chance = number("chance", any_fraction, "That each one exists");
  const Field salt = integer("salt", any_salt, "Picks another pattern").or_else(0);
  const Field below = length("y", any_height, "How far *below* the storey's level its middle is").or_else(0);
  const auto [a, b] = band_fields();
  const auto add = [&](const char* name, std::vector<Port> inputs, void (*point)(const Value&, Point&),
                       const char* about, std::vector<Field> fields, const char* output = "sdf") -> NodeKind& {
    return kinds.emplace_back(name, about, std::move(inputs), output, std::move(fields), point);
  };

  add("height_surface", {port("height"), sdf}, height_surface, "Adds solid below the height.", {rock});
  add("material_band", {sdf, port("regions")}, material_band,
      "Replaces one material within a band of the region axes, which makes a biome.",
      {material("from", "The id that it replaces"), material("material"), a, b});
  add("cover", with_masks({sdf, port("height")}), cover,
      "Gives a material to the top of the ground, where the weight of its masks is at least 0.5.",
      {material("material"),
       length("depth", {0, 1000}, "It always takes the top voxel, and those that show at the sides").or_else(0),
       numbers("up", 2, any_fraction, "The range of the y of the ground's normal: 0.71 is 45°")
           .ascending()
           .or_else("[0, 1]"),
       flag("under", false, "Takes all the ground beneath that top instead")})
      .is_own = true;
  add("fbm3", {sdf}, fbm3, "Adds solid, or carves, where 3D noise exceeds a threshold. It can leave pieces floating.",
      {number("scale", {-100, 100}, "Cells of the first octave").like("0.05").in("1/m"),
       integer("octaves", {0, max_octaves}, "As for 2D noise").like("2"),
       number("threshold", {-10, 10}, "The noise is within ±0.5").like("0.2"),
       length("width", any_height, "The distance is (threshold − noise) × width").like("20"),
       number("y_ratio", {-100, 100}, "Of the scale along y to that along x and z").or_else(1),
       numbers("offset", 3, {-1e7, 1e7}, "Moves the noise").in("m").or_else("[0, 0, 0]"),
       flag("carve", false, "Cuts instead of adding"), rock});
  add("coarse_solid", {sdf}, coarse_solid, "Fills everything at voxels of 4 m or more, where fine fabric is left out.",
      {fabric});
  add("box", {sdf}, solid_box, "An upright box.",
      {numbers("center", 3, any_position, "Its centre").like("[0, 2, 0]").in("m"), half,
       word("mode", {"add", "cut", "clip"}, "`clip` removes all that is outside it"), fabric, lod});
  add("lattice_y", {}, lattice_y, "Divides height into storeys, each centred on a multiple of the spacing.",
      {spacing, lod}, "lattice");
  add("slabs_y", {sdf, lattice}, slabs_y, "A floor in each storey.",
      {half_thickness, length("y", any_height, "How far above the storey's level its middle is").or_else(0),
       flag("cut", false, "Cuts instead of adding: a band of windows"), fabric, lod});
  add("grid_holes", {sdf, lattice}, grid_holes, "Cuts boxes through the floors, at most one to a cell of each storey.",
      {length("cell", any_spacing, "The edge of a cell").like("12"), chance, half, lod});
  add("pillars_xz", {sdf}, pillars_xz, "Endless square pillars on a grid.",
      {spacing, jitter,
       numbers("girth", 2, any_size, "Half the width: the least, and the most that is added to it")
           .like("[0.5, 0.5]")
           .in("m"),
       fabric, lod});
  add("shafts_xz", {}, shafts_xz, "Lays out round shafts on a grid, for `shafts_cut` and `beams`.",
      {spacing, jitter,
       numbers("radius", 2, any_size, "The least, and the most that is added to it").like("[2, 2]").in("m")},
      "shafts");
  add("shafts_cut", {sdf, port("shafts")}, shafts_cut, "Cuts the shafts through all that is there.", {});
  add("beams", {sdf, lattice, port("shafts")}, beams, "Catwalks that cross each shaft along x.",
      {integer("every", {1, 1e6}, "Storeys from one to the next"), length("half_width", any_size, "Along z"),
       length("half_height", any_size, "Along y"),
       length("reach", any_height, "How far they run past the shaft's wall"), below, fabric, lod});
  add("walls", {sdf, lattice}, walls, "Parallel walls, each one storey high.",
      {word("axis", {"x", "z"}, "The axis along which they are spaced").leniently().needed(), spacing, half_thickness,
       chance, salt,
       object("door",
              {length("cell", any_spacing, "From one to the next").like("6"), chance,
               numbers("half", 3, any_size, "Through the wall, up, and along it").in("m"), below, salt},
              "Openings in the walls")
           .optional(),
       fabric, lod});
}

}  // namespace talus::gen

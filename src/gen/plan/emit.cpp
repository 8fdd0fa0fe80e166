#include <algorithm>
#include <cmath>

#include "gen/plan/region_kinds.hpp"
#include "gen/plan/structure.hpp"

namespace talus::gen {
namespace {

constexpr double prefetch_radius = 192;  // Metres.
constexpr double slab_spacing = 3.2;
constexpr double slab_sink = 0.15;
constexpr double longest_piece = 32;  // Of a ribbon or a tube.
constexpr double tube_wall = 0.6;
constexpr double max_prefab_reach = 128;  // Metres.
constexpr int shapes_per_variant = 4;     // Of a structure that a population repeats.

// What all types of `emit` have in common.
class EmitBuilder {
 public:
  EmitBuilder(const Value& node, Draft& draft) : node_(node), recipe_(node["emit"]), draft_(draft) {}

  void path_slabs() {
    const DVec3 half(recipe_["half_w"].number(), recipe_["thickness"].number(), recipe_["half_w"].number());
    const Op slab{.material = material(), .half = half};
    const bool clears = recipe_["clearance"].flag();
    add_tracks({.has_ops = true, .has_clearances = clears, .rise = half.y, .depth = half.y + slab_sink},
               slab_spacing + half.x + Emitters::clearance,
               [=, ground = draft_.ground()](const PlanCell& cell, const Track& road, Emission& out) {
                 std::vector<DVec3> centres;
                 for_each_piece(cell, road, slab_spacing, [&](const DVec3& from, const DVec3& to, double, double) {
                   centres.push_back(from);
                   if (to == road.points.back()) centres.push_back(to);
                   const auto width = static_cast<float>(half.x);
                   if (clears) out.clearances.push_back({from, to, width, width});
                 });
                 const std::vector<float> heights = ground.heights(centres);
                 for (std::size_t i = 0; i < centres.size(); ++i)
                   out.ops.emplace_back(slab).center = {centres[i].x, heights[i] - slab_sink, centres[i].z};
               });
  }

  void ribbon(bool river) {
    const Vec2 width(recipe_["width"].pair());
    const double widest = std::max({width.x, width.y, 0.01F});
    const bool clears = river || recipe_["clearance"].flag();
    if (river) draft_.data.river = read_fluid(recipe_["fluid"], draft_.palette);
    add_tracks(
        {.has_clearances = clears,
         .has_rivers = river,
         .ribbon_width = 2 * widest,
         .rise = 1,
         .depth = Ribbon::depth + 1},
        longest_piece / 2 + widest + ribbon_margin(river),
        [=, id = material()](const PlanCell& cell, const Track& track, Emission& out) {
          for_each_piece(cell, track, longest_piece, [&](const DVec3& from, const DVec3& to, double start, double end) {
            const auto at = [&](double share) { return static_cast<float>(width.x + (width.y - width.x) * share); };
            out.ribbons.push_back({from, to, at(start), at(end), id, river});
            if (clears) out.clearances.push_back(out.ribbons.back());
          });
        });
  }

  void worm_cuts() {
    constexpr double widest = 1.25 * max_burrow_radius;
    add_tracks({.has_ops = true, .depth = draft_.input<TrackLayer>("source").reach() + widest}, widest,
               [=](const PlanCell& cell, const Track& burrow, Emission& out) {
                 for (std::size_t i = 0; i < burrow.radii.size(); ++i) {
                   const double radius = std::min<double>(burrow.radii[i], widest);
                   if (!cell.owns(burrow.points[i])) continue;
                   out.ops.push_back({OpShape::sphere, OpMode::cut, 0, burrow.points[i], {0, radius, 0}, {}, radius});
                 }
               });
  }

  void tubes() {
    const double bore = recipe_["bore"].number();
    const DVec3 lift(0, recipe_["lift_m"].number(), 0);
    add_tracks({.has_ops = true, .cuts_last = true}, longest_piece / 2 + bore + max_voxel_size + std::abs(lift.y),
               [=, id = material()](const PlanCell& cell, const Track& link, Emission& out) {
                 for_each_piece(cell, link, longest_piece, [&](const DVec3& from, const DVec3& to, double, double) {
                   const Op inside{.mode = OpMode::cut,
                                   .center = (from + to) / 2.0 + lift,
                                   .half = glm::abs(to - from) / 2.0 + bore};
                   out.ops.push_back(inside);
                   for_each_wall(tube_wall, [&](double wall, const VoxelSizes& sizes) {
                     // The shell stops short of both ends of the link, which leaves them open.
                     const DVec3 short_by = glm::sign(to - from) * (wall + bore);
                     const DVec3 start = from == link.points.front() ? from + short_by : from;
                     const DVec3 end = to == link.points.back() ? to - short_by : to;
                     if (glm::dot(end - start, to - from) <= 0) return;
                     out.ops.push_back({.material = id,
                                        .center = (start + end) / 2.0 + lift,
                                        .half = glm::abs(end - start) / 2.0 + bore + wall,
                                        .sizes = sizes});
                   });
                 });
               });
  }

  void site_structure(bool in_space) {
    const StructureRef structure = draft_.input<StructureRef>("structure");
    const double reach = in_space ? std::max(structure->reach, structure->height) : structure->reach;
    add_sites({.has_ops = true, .rise = structure->height, .depth = structure->height}, reach,
              [=, seed = draft_.layer({}).seed, ground = draft_.ground()](const Site& site, Emission& out) {
                Random random(site.seed ^ seed);
                const std::size_t variant = structure->draw_variant(random);
                out.ops.append_range(structure->build(variant, site.at, random, in_space ? nullptr : &ground));
              });
    mark_sites();
  }

  void site_prefab() {
    const Prefab* prefab = draft_.prefabs.require(recipe_["prefab"]);
    if (prefab == nullptr) return;
    Emitter emitter{.has_ops = true};
    double reach = 0;
    for (const Model& model : prefab->variants) {
      // A metre more, for the rounding.
      reach = std::max(reach, model.reach + 1);
      emitter.rise = std::max(emitter.rise, model.top + 1);
      emitter.depth = std::max(emitter.depth, 1 - model.bottom);
    }
    if (reach > max_prefab_reach)
      return recipe_["prefab"].refuse(
          format_text("it reaches {:.0f} m from its origin, more than the limit of {}", reach, max_prefab_reach));
    draft_.data.emitted_prefabs.push_back(prefab);
    add_sites(emitter, reach, [prefab, seed = draft_.layer({}).seed](const Site& site, Emission& out) {
      Random random(site.seed ^ seed);
      const Transform transform{glm::floor(site.at + 0.5), Yaw::from_degrees(90 * random.below(4))};
      for (const Op& op : prefab->variants[random.below(static_cast<int>(prefab->variants.size()))].ops)
        out.ops.push_back(op.transformed(transform));
    });
    mark_sites();
  }

  void population_structure() {
    Population& population = *draft_.input<Population*>("source");
    const StructureRef structure = draft_.input<StructureRef>("structure");
    Random random(draft_.layer({}).seed);
    Prefab& prefab = draft_.data.prefabs.emplace_back();
    const std::size_t variants = std::min(population.variants.size(), structure->variants.size());
    for (std::size_t model = 0; model < variants * shapes_per_variant; ++model)
      prefab.variants.emplace_back(structure->build(model / shapes_per_variant, DVec3(0), random, nullptr));
    Look look{.max_voxel = max_chunk_edge() / chunk_edge};
    for (std::size_t variant = 0; variant < population.variants.size(); ++variant) {
      look.starts.push_back(look.models.size());
      for (int shape = 0; shape < shapes_per_variant; ++shape)
        look.models.push_back(&prefab.variants[variant % variants * shapes_per_variant + shape]);
    }
    if (const Result<> added = population.add_look(std::move(look)); !added) node_.refuse(added.error().message);
  }

 private:
  using Look = Population::Look;

  // A layer of its own, so that finding markers builds nothing.
  void mark_sites() {
    if (!recipe_["marker"].given()) return;
    add_sites({.has_markers = true}, 0,
              [kind = recipe_["marker"].text(), importance = node_["importance"].integer()](
                  const Site& site, Emission& out) { out.markers.push_back({kind, site.at, importance}); });
  }

  std::uint8_t material() const { return recipe_["material"].material(); }
  double max_chunk_edge() const {
    return node_["max_chunk_edge_m"].given() ? node_["max_chunk_edge_m"].number() : Emitter().max_chunk_edge;
  }

  // Cuts a track into straight pieces, and visits those whose middle is in the cell, with their shares of its length.
  template <class Visit>
  static void for_each_piece(const PlanCell& cell, const Track& track, double longest, Visit visit) {
    const std::vector<DVec3>& points = track.points;
    double total = 0;
    for (std::size_t i = 0; i + 1 < points.size(); ++i) total += glm::distance(points[i], points[i + 1]);
    double passed = 0;
    for (std::size_t i = 0; i + 1 < points.size(); ++i) {
      const DVec3 along = points[i + 1] - points[i];
      const double length = glm::length(along);
      const double pieces = std::ceil(length / longest);
      for (int piece = 0; piece < pieces; ++piece) {
        const DVec3 from = points[i] + along * (piece / pieces);
        const DVec3 to = piece + 1 == pieces ? points[i + 1] : points[i] + along * ((piece + 1) / pieces);
        if (cell.owns((from + to) / 2.0))
          visit(from, to, (passed + length * piece / pieces) / total, (passed + length * (piece + 1) / pieces) / total);
      }
      passed += length;
    }
  }

  // `padding` is what is declared, whatever is then read.
  void add(Emitter emitter, double reach, const AnyLayer& source, double padding,
           std::function<Emission(PlanCell&)> make) {
    const bool in_space = source.grid().cell_y > 0;
    if (in_space && node_["cell_y_m"].number() < 8)
      return node_["cell_y_m"].refuse(format_text(R"({} needs a "cell_y_m" of at least 8)", recipe_.chosen()));
    LayerSpec spec = draft_.layer({node_["cell_m"].number(), in_space ? node_["cell_y_m"].number() : 0});
    if (emitter.has_markers) spec.name += ", markers";
    spec.reach = reach;
    // The limit on cells must hold for what is really read.
    spec.dependencies = {{source, std::max(padding, source.reach())}};
    if (const Result<> fits = Planner::check(spec); !fits) return node_.refuse(fits.error().message);
    spec.dependencies = {{source, padding}};
    spec.prefetch = emitter.has_markers ? 0 : prefetch_radius;
    spec.keep = node_["keep_m"].given() ? node_["keep_m"].number() : 0;
    spec.spare = in_space ? 1024 : spec.spare;
    emitter.max_chunk_edge = max_chunk_edge();
    emitter.layer = add_layer<Emission>(node_, draft_, std::move(spec), std::move(make));
    if (node_.ok()) draft_.emit(emitter);
  }

  template <class Emit>
  void add_tracks(const Emitter& emitter, double reach, Emit emit) {
    const TrackLayer source = draft_.input<TrackLayer>("source");
    if (node_["pad_m"].number() < source.reach()) {
      node_["pad_m"].warn(
          format_text(R"("pad_m" is less than the {:.0f} m that its source can reach, so reads will be missed)",
                      std::ceil(source.reach())));
    }
    add(emitter, reach, source, node_["pad_m"].number(), [=](PlanCell& cell) {
      Emission emission;
      cell.read(source, cell.box.grown(source.reach()), [&](const std::vector<Track>& tracks) {
        for (const Track& track : tracks) emit(cell, track, emission);
      });
      return emission;
    });
  }

  // A site that was snapped out of its cell is no fault of `pad_m`.
  template <class Emit>
  void add_sites(const Emitter& emitter, double reach, Emit emit) {
    const SiteLayer source = draft_.input<SiteLayer>("source");
    add(emitter, reach, source, source.reach(), [=](PlanCell& cell) {
      Emission emission;
      cell.read(source, cell.box.grown(source.reach()), [&](const std::vector<Site>& sites) {
        for (const Site& site : sites) {
          if (cell.owns(site.at)) emit(site, emission);
        }
      });
      return emission;
    });
  }

  Value node_;
  Value recipe_;
  Draft& draft_;
};

struct EmitType {
  const char* name;
  const char* source;
  void (*build)(EmitBuilder&);
};

constexpr std::array<EmitType, 9> emit_types{{
    {"path_slabs", "paths", [](EmitBuilder& builder) { builder.path_slabs(); }},
    {"path_ribbon", "paths", [](EmitBuilder& builder) { builder.ribbon(false); }},
    {"ribbon", "courses", [](EmitBuilder& builder) { builder.ribbon(true); }},
    {"worm_cuts", "burrows", [](EmitBuilder& builder) { builder.worm_cuts(); }},
    {"site_structure", "sites", [](EmitBuilder& builder) { builder.site_structure(false); }},
    {"site_structure3", "sites3", [](EmitBuilder& builder) { builder.site_structure(true); }},
    {"site_prefab", "sites", [](EmitBuilder& builder) { builder.site_prefab(); }},
    {"population_structure", "population", [](EmitBuilder& builder) { builder.population_structure(); }},
    {"tubes", "paths3", [](EmitBuilder& builder) { builder.tubes(); }},
}};

const EmitType& emit_type(const Value& node) {
  return *std::ranges::find_if(emit_types, [&](const EmitType& type) { return node["emit"].chosen() == type.name; });
}

void emit(const Value& node, Draft& draft) {
  EmitBuilder builder(node, draft);
  emit_type(node).build(builder);
}

}  // namespace

NodeKind emit_kind() {
  using namespace field;
  const Field width =
      numbers("width", 2, {0, 500}, "*Half* the width, at the start and at the end").in("m").or_else("[2, 7]");
  const Field marker = text("marker", "The kind of the marker at each site").optional();
  const Field recipe =
      choice("emit", "type",
             {object("path_slabs",
                     {length("half_w", {0, 64}, "Half the width").or_else(2.4),
                      length("thickness", {0, 64}, "Half the height").or_else(0.5), material("material").or_else(3),
                      flag("clearance", true, "Props keep off it")},
                     "Paves `paths` with slabs, which also bridge rivers"),
              object("path_ribbon", {material("material"), width, flag("clearance", false, "Props keep off it").own()},
                     "Paints `paths` on the ground"),
              object("ribbon",
                     {material("material", "Of the bed"), width,
                      text("fluid", "What every river of the level holds")
                          .means(Field::Meaning::physical)
                          .or_else(R"("water")")
                          .own()},
                     "Gives `courses` water, a bed and banks"),
              object("worm_cuts", {}, "Hollows `burrows`"),
              object("site_structure", {marker}, "Builds the structure at `sites`"),
              object("site_structure3", {marker}, "Builds the structure at `sites3`"),
              object("site_prefab", {text("prefab", "Its name").means(Field::Meaning::prefab), marker},
                     "Puts a prefab at `sites`, to the nearest metre and with a random quarter turn")
                  .own(),
              object("population_structure", {},
                     "Makes each prop of a `population` from the structure's variant with the same number"),
              object("tubes",
                     {material("material").or_else(2), length("bore", {0, 64}, "Half the width inside").or_else(1.5),
                      length("lift_m", {-64, 64}, "How far they are raised").or_else(3)},
                     "Makes square tubes of `paths3`, open at both ends")},
             "What it makes");
  return {
      .name = "emit",
      .description = "Turns plans into solids, paint, water and markers.",
      .inputs = {{"source", "what its type takes", [](const Value& node) { return emit_type(node).source; }},
                 {"structure", "structure",
                  [](const Value& node) { return node["emit"].chosen().contains("structure") ? "structure" : ""; }}},
      .fields = {recipe, length("pad_m", {0, 1e6}, "How far its source's data reaches beyond a cell").like("600"),
                 cell_field(256),
                 integer("cell_y_m", {0, 1e6}, "The height of a cell, for sources in space").in("m").or_else(0),
                 length("max_chunk_edge_m", {0, 1e9}, "Larger far chunks leave out its solids").optional(),
                 length("keep_m", {0, 1e6}, "Its cells stay in memory within this of the camera").optional(),
                 integer("importance", {0, 30}, "Extra levels of detail at its markers").or_else(0)},
      .region = drafted(emit)};
}

}  // namespace talus::gen

#pragma once

#include "elements/batch.hpp"
#include "elements/water/water.hpp"

namespace talus {

/// What fluids do to the terrain, and the terrain to them: soaking, drying, dissolving, eroding and silting.
class Weathering {
 public:
  Weathering(ElementContext& context, Water& water) : context_(context), water_(water) {}

  void take_turn();
  void notice(const IVec3& chunk, const Mask& changed);
  /// Hears of a write that only moved fluid, in which it matters only what became wet or dry.
  void notice_flow(const Change& change);
  void visit(StateVisitor& visitor);

 private:
  enum class Process : std::uint16_t { none, soaking, drying, dissolving };

  /// A voxel that is on its way to becoming another.
  struct Patient {
    std::uint16_t index = 0;
    MaterialId material = 0;
    Process process = Process::none;
    std::uint16_t spare = 0;
    float seconds = 0;
  };

  struct Ward {
    Mask admitted;  ///< The patients, and those that wait to be.
    Mask waiting;
    std::vector<Patient> patients;
  };

  struct Round;

  void treat(const IVec3& chunk, Ward& ward, Round& round);
  /// Returns whether it is still a patient.
  bool treat(const IVec3& cell, Patient& patient, Round& round);
  void erode(Sheet& sheet, Round& round);

  ElementContext& context_;
  Water& water_;
  std::map<IVec3, Ward, CellOrder> wards_;
};

}  // namespace talus

#pragma once

#include "play/arena.hpp"

// The parts of a tick, each in the file that is named above it.
namespace holdout {

// hero.cpp
void step_hero(const Arena& arena);
/// These do nothing without what they take.
void heal(const Arena& arena);
void craft(const Arena& arena, const Recipe& recipe);
/// Whether the hero may work on a voxel.
bool is_in_reach(const Rules& rules, const DVec3& feet, const IVec3& cell, double voxel_size);

// shots.cpp
void fire(const Arena& arena, int weapon, const DVec3& from, const DVec3& target, bool hostile);
void step_shots(const Arena& arena);

// turrets.cpp
bool add_turret(const Arena& arena, const DVec3& feet);
void step_turrets(const Arena& arena);

// hazards.cpp: blasts, debris and fire.
void step_hazards(const Arena& arena);

// pickups.cpp
void step_pickups(const Arena& arena);

// waves.cpp
Result<ActorId> add_enemy(const Arena& arena, int species, const DVec3& feet);
void begin_game(const Arena& arena);
/// Buries the dead, brings the next enemies, and turns day into night.
void step_waves(const Arena& arena);
/// Of those that are offered.
void choose_upgrade(const Arena& arena, int upgrade);

}  // namespace holdout

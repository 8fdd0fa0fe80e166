#pragma once

#include <vector>

#include "harness.hpp"

namespace talus::bench {

void add_character_benchmarks(std::vector<Benchmark>& benchmarks);
void add_holdout_benchmarks(std::vector<Benchmark>& benchmarks);
void add_horizon_benchmarks(std::vector<Benchmark>& benchmarks);
void add_label_benchmarks(std::vector<Benchmark>& benchmarks);
void add_level_benchmarks(std::vector<Benchmark>& benchmarks);
void add_mesh_benchmarks(std::vector<Benchmark>& benchmarks);
void add_noise_benchmarks(std::vector<Benchmark>& benchmarks);
void add_physics_benchmarks(std::vector<Benchmark>& benchmarks);
void add_scaling_benchmarks(std::vector<Benchmark>& benchmarks);
void add_render_benchmarks(std::vector<Benchmark>& benchmarks);
void add_store_benchmarks(std::vector<Benchmark>& benchmarks);
void add_water_benchmarks(std::vector<Benchmark>& benchmarks);
void add_world_benchmarks(std::vector<Benchmark>& benchmarks);

}  // namespace talus::bench

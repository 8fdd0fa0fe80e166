// The layout of the occupancy: nested boxes around the eye, each with cells twice as large as the last. A brick is 4³
// cells as 64 bits; x runs fastest, then z, then y.

const occupancy_size = vec3i(occupancy_side, occupancy_side / 2, occupancy_side);

fn brick_index(brick: vec3i, level: i32) -> i32 {
  const across = occupancy_size / 4;
  return ((level * across.y + brick.y) * across.z + brick.z) * across.x + brick.x;
}

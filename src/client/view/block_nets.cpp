#include "client/view/block_nets.hpp"

#include <algorithm>

namespace talus {

bool BlockNets::make(FarTerrain& terrain, std::span<MeshedChunk> meshes, bool urgent) {
  for (MeshedChunk& meshed : meshes) {
    if (meshed.net)
      coming_.emplace_back(index_in_block(meshed.position), terrain.make(std::exchange(meshed.net, {}), urgent));
  }
  return std::ranges::none_of(coming_, [](const auto& next) { return next.second->state() == FarMesh::State::making; });
}

unsigned BlockNets::take_in(unsigned chunks) {
  unsigned refused = 0;
  for (auto& [index, net] : std::exchange(coming_, {})) {
    chunks &= ~(1U << index);
    if (net->state() == FarMesh::State::ready) {
      nets_[index] = std::move(net);
    } else {
      refused |= 1U << index;
    }
  }
  for (std::size_t index = 0; index < nets_.size(); ++index) {
    if ((chunks >> index & 1) != 0) nets_[index].reset();
  }
  return refused;
}

}  // namespace talus

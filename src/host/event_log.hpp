#pragma once

#include <array>
#include <vector>

#include "talus/core/materials.hpp"
#include "talus/host/message.hpp"
#include "talus/physics/events.hpp"

namespace talus {

/// The events of many ticks, for a reply.
class EventLog {
 public:
  /// Of each kind. More are only counted.
  static constexpr std::size_t max_events = 100'000;

  void add(const Events& events, std::uint64_t tick, const MaterialTable& materials);
  Message fields() const;

 private:
  std::array<std::vector<Message>, 8> by_kind_;
  std::size_t dropped_ = 0;
};

}  // namespace talus

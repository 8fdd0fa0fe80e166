#include "gpu/browser/wire.hpp"

#include <utility>

namespace talus::gpu {

Wire::~Wire() { std::ignore = ask("gpu.close"); }

void Wire::call(std::uint32_t target, std::string_view method, std::string_view arguments, std::uint32_t result) {
  calls_ += format_text(R"({}[{},{},"{}",[{}]])", calls_.empty() ? "" : ",", result, target, method, arguments);
}

std::uint32_t Wire::make(std::uint32_t target, std::string_view method, std::string_view arguments) {
  call(target, method, arguments, next_object_);
  return next_object_++;
}

std::string Wire::attach(const void* data, std::size_t size) {
  attached_.append(static_cast<const char*>(data), size);
  return format_text(R"({{"@":[{},{}]}})", attached_.size() - size, attached_.size());
}

void Wire::flush() {
  if (encoders_ == 0 && !released_.empty()) {
    std::string numbers;
    for (const std::uint32_t object : std::exchange(released_, {})) numbers += format_text(",{}", object);
    call(session, "release", format_text("[{}]", std::string_view(numbers).substr(1)));
  }
  if (calls_.empty()) return;
  tell_page("gpu.run", format_text("{},[{}]", number_, calls_), std::exchange(attached_, {}));
  calls_.clear();
}

PageCall Wire::ask(std::string_view method, std::string_view arguments) {
  flush();
  return PageCall(method, format_text("{}{}{}", number_, arguments.empty() ? "" : ",", arguments));
}

void Wire::deliver(bool all) {
  for (Mapping& mapping : std::exchange(mappings_, {})) {
    if (!all && !mapping.call.answered()) {
      expect(std::move(mapping));
      continue;
    }
    Result<std::string> bytes = mapping.call.take();
    const WGPUMapAsyncStatus status = bytes ? WGPUMapAsyncStatus_Success : WGPUMapAsyncStatus_Error;
    *mapping.bytes = std::move(bytes).value_or("");
    mapping.listener.callback(status, {}, mapping.listener.userdata1, mapping.listener.userdata2);
  }
}

}  // namespace talus::gpu

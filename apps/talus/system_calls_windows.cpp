#ifdef _WIN32
#include <windows.h>

#include <system_error>
#include <utility>

#include "system_calls.hpp"

namespace talus {
namespace {

HANDLE as_handle(std::intptr_t number) { return reinterpret_cast<HANDLE>(number); }

std::string last_problem() { return std::system_category().message(GetLastError()); }

}  // namespace

Result<> ChildProcess::start(std::vector<std::string> words) {
  name_ = words.front();
  // No word has a quote, as no file's name may, or ends in a backslash.
  std::string line;
  for (const std::string& word : words) line += format_text("\"{}\" ", word);
  STARTUPINFOA setting{.cb = sizeof setting, .dwFlags = STARTF_USESTDHANDLES};
  setting.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
  setting.hStdError = GetStdHandle(STD_ERROR_HANDLE);
  HANDLE input = nullptr;
  if (!CreatePipe(&setting.hStdInput, &input, nullptr, 0)) return fail("cannot start {}: {}", name_, last_problem());
  input_ = reinterpret_cast<std::intptr_t>(input);
  SetHandleInformation(setting.hStdInput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  PROCESS_INFORMATION child{};
  const bool started =
      CreateProcessA(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &setting, &child);
  const std::string problem = GetLastError() == ERROR_FILE_NOT_FOUND ? "it is not on PATH" : last_problem();
  CloseHandle(setting.hStdInput);
  if (!started) return fail("cannot start {}: {}", name_, problem);
  CloseHandle(child.hThread);
  child_ = reinterpret_cast<std::intptr_t>(child.hProcess);
  return {};
}

Result<> ChildProcess::feed(std::span<const std::uint8_t> bytes) {
  for (DWORD sent = 0; !bytes.empty(); bytes = bytes.subspan(sent)) {
    if (!WriteFile(as_handle(input_), bytes.data(), static_cast<DWORD>(bytes.size()), &sent, nullptr))
      return stopped_early();
  }
  return {};
}

Result<> ChildProcess::wait() {
  if (input_ >= 0) CloseHandle(as_handle(std::exchange(input_, -1)));
  if (child_ == 0) return {};
  HANDLE child = as_handle(std::exchange(child_, 0));
  DWORD status = 0;
  WaitForSingleObject(child, INFINITE);
  GetExitCodeProcess(child, &status);
  CloseHandle(child);
  return status == 0 ? Result<>() : fail("{} failed with status {}", name_, status);
}

Result<SharedLibrary> load_library(const std::string& absolute_path) {
  HMODULE handle = LoadLibraryA(absolute_path.c_str());
  if (handle == nullptr) return fail("{}", last_problem());
  return SharedLibrary(handle, [](void* loaded) { return FreeLibrary(static_cast<HMODULE>(loaded)); });
}

void* find_symbol(const SharedLibrary& library, const std::string& name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library.get()), name.c_str()));
}

std::tm local_time(std::time_t time) {
  std::tm local{};
  localtime_s(&local, &time);
  return local;
}

}  // namespace talus
#endif

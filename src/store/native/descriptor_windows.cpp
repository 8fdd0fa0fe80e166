#ifdef _WIN32
#include <windows.h>

#include <array>
#include <system_error>

#include "store/native/descriptor.hpp"
#include "talus/core/hash.hpp"

namespace talus {
namespace {

constexpr DWORD shared_in_every_way = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

HANDLE as_handle(std::intptr_t number) { return reinterpret_cast<HANDLE>(number); }

std::unexpected<Error> windows_failure() { return fail("{}", std::system_category().message(GetLastError())); }

Result<> checked(BOOL succeeded) { return succeeded ? Result<>() : windows_failure(); }

// All zero if there is no such file.
BY_HANDLE_FILE_INFORMATION facts_of(const std::string& path) {
  BY_HANDLE_FILE_INFORMATION facts{};
  HANDLE file = CreateFileA(path.c_str(), 0, shared_in_every_way, nullptr, OPEN_EXISTING, 0, nullptr);
  if (file == INVALID_HANDLE_VALUE) return facts;
  GetFileInformationByHandle(file, &facts);
  CloseHandle(file);
  return facts;
}

std::array<DWORD, 3> identity_of(const BY_HANDLE_FILE_INFORMATION& facts) {
  return {facts.dwVolumeSerialNumber, facts.nFileIndexHigh, facts.nFileIndexLow};
}

}  // namespace

Descriptor::~Descriptor() {
  if (*this) CloseHandle(as_handle(number_));
}

Result<Descriptor> Descriptor::open(const std::string& path, bool writes, bool create) {
  Descriptor file;
  file.number_ = reinterpret_cast<std::intptr_t>(
      CreateFileA(path.c_str(), GENERIC_READ | (writes ? GENERIC_WRITE : 0), shared_in_every_way, nullptr,
                  create ? OPEN_ALWAYS : OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr));
  const bool is_missing = GetLastError() == ERROR_FILE_NOT_FOUND || GetLastError() == ERROR_PATH_NOT_FOUND;
  if (!file && (!is_missing || create)) return windows_failure();
  if (file && GetFileType(as_handle(file.number_)) != FILE_TYPE_DISK) return fail("it is not a plain file");
  return file;
}

Result<Descriptor> Descriptor::lock(const std::string& path, bool create) {
  Result<Descriptor> file = open(path, true, create);
  if (!file || !*file) return file;
  // A lock bars reading too, so it is on a byte far beyond any that SQLite uses.
  const bool locked = LockFile(as_handle(file->number_), 0, 1U << 30, 1, 0);
  if (!locked && GetLastError() != ERROR_LOCK_VIOLATION) return windows_failure();
  if (!locked || !file->is_at(path)) return fail("another writer has locked it");
  return file;
}

bool Descriptor::is_at(const std::string& path) const {
  BY_HANDLE_FILE_INFORMATION mine{};
  return GetFileInformationByHandle(as_handle(number_), &mine) && identity_of(mine) == identity_of(facts_of(path));
}

Result<std::size_t> Descriptor::read(std::span<unsigned char> bytes) const {
  DWORD count = 0;
  TALUS_TRY(checked(ReadFile(as_handle(number_), bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr)));
  return count;
}

// Nothing has moved its pointer from the start.
Result<> Descriptor::empty_out() const { return checked(SetEndOfFile(as_handle(number_))); }

Result<> Descriptor::sync() const { return checked(FlushFileBuffers(as_handle(number_))); }

Result<> Descriptor::replace(const std::string& from, const std::string& to, Descriptor& replaced) {
  // An open file cannot be replaced.
  replaced = Descriptor();
  TALUS_TRY(checked(MoveFileExA(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)));
  replaced = std::exchange(*this, {});
  return {};
}

std::uint64_t file_stamp(const std::string& path) {
  const BY_HANDLE_FILE_INFORMATION facts = facts_of(path);
  Hasher hasher;
  hasher(identity_of(facts), facts.nFileSizeHigh, facts.nFileSizeLow, facts.ftLastWriteTime);
  return facts.nNumberOfLinks == 0 ? 0 : hasher.digest();
}

// An open file cannot be removed. For no name, SQLite makes one that goes when it is closed.
Result<std::string> make_scratch_file() { return ""; }

}  // namespace talus
#endif

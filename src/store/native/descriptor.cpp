#include "store/native/descriptor.hpp"

#ifndef _WIN32
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "talus/core/hash.hpp"

namespace talus {
namespace {

std::unexpected<Error> system_failure() { return fail("{}", std::strerror(errno)); }

Result<> sync_descriptor(int number) {
#ifdef __APPLE__
  // There, fsync leaves the bytes in the drive's cache.
  if (fcntl(number, F_FULLFSYNC) == 0) return {};
#endif
  // Some file systems cannot sync a folder, and have no need to.
  if (fsync(number) != 0 && errno != EINVAL) return system_failure();
  return {};
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Result<Descriptor> Descriptor::open(const std::string& path, bool writes, bool create) {
  Descriptor file;
  // Opening a pipe must not wait for its other end.
  file.number_ =
      ::open(path.c_str(), (writes ? O_RDWR : O_RDONLY) | (create ? O_CREAT : 0) | O_CLOEXEC | O_NONBLOCK, 0666);
  if (!file && (errno != ENOENT || create)) return system_failure();
  struct stat status{};
  if (file && (fstat(file.number_, &status) != 0 || !S_ISREG(status.st_mode))) return fail("it is not a plain file");
  return file;
}

Result<Descriptor> Descriptor::lock(const std::string& path, bool create) {
  Result<Descriptor> file = open(path, true, create);
  if (!file || !*file) return file;
  const bool locked = flock(file->number_, LOCK_EX | LOCK_NB) == 0;
  if (!locked && errno != EWOULDBLOCK) return system_failure();
  if (!locked || !file->is_at(path)) return fail("another writer has locked it");
  return file;
}

bool Descriptor::is_at(const std::string& path) const {
  struct stat mine{};
  struct stat named{};
  return fstat(number_, &mine) == 0 && stat(path.c_str(), &named) == 0 && mine.st_dev == named.st_dev &&
         mine.st_ino == named.st_ino;
}

Result<std::size_t> Descriptor::read(std::span<unsigned char> bytes) const {
  const ssize_t count = ::read(number_, bytes.data(), bytes.size());
  if (count < 0) return system_failure();
  return count;
}

Result<> Descriptor::empty_out() const { return ftruncate(number_, 0) == 0 ? Result<>() : system_failure(); }

Result<> Descriptor::sync() const { return sync_descriptor(number_); }

Result<> Descriptor::replace(const std::string& from, const std::string& to, Descriptor& replaced) {
  if (std::rename(from.c_str(), to.c_str()) != 0) return system_failure();
  replaced = std::exchange(*this, {});
  Descriptor folder;
  folder.number_ = ::open(std::filesystem::path(to).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  return folder ? folder.sync() : Result<>();
}

std::uint64_t file_stamp(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return 0;
  std::error_code ignored;
  Hasher hasher;
  hasher(status.st_ino, status.st_size, std::filesystem::last_write_time(path, ignored).time_since_epoch().count());
  return hasher.digest();
}

Result<std::string> make_scratch_file() {
  // /tmp is often in memory itself.
  const char* chosen = std::getenv("TMPDIR");
  for (const char* folder : {chosen != nullptr ? chosen : "/var/tmp", "/tmp"}) {
    std::string path = std::string(folder) + "/talus-scratch-XXXXXX";
    if (const int created = mkstemp(path.data()); created >= 0 && close(created) == 0) return path;
  }
  return system_failure();
}

}  // namespace talus
#endif

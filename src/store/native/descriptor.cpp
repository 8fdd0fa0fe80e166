#include "store/native/descriptor.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "talus/core/hash.hpp"

namespace talus {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Result<Descriptor> Descriptor::open(const std::string& path, int flags) {
  Descriptor file;
  // Opening a pipe must not wait for its other end.
  file.number_ = ::open(path.c_str(), flags | O_CLOEXEC | O_NONBLOCK, 0666);
  if (!file && (errno != ENOENT || (flags & O_CREAT) != 0)) return system_failure();
  struct stat status{};
  if (file && (flags & O_DIRECTORY) == 0 && (fstat(file.number_, &status) != 0 || !S_ISREG(status.st_mode)))
    return fail("it is not a plain file");
  return file;
}

Result<Descriptor> Descriptor::lock(const std::string& path, bool create) {
  Result<Descriptor> file = open(path, O_RDWR | (create ? O_CREAT : 0));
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

Result<> Descriptor::sync() const {
  // Some file systems cannot sync a folder, and have no need to.
  if (fsync(number_) != 0 && errno != EINVAL) return system_failure();
  return {};
}

std::uint64_t file_stamp(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return 0;
  std::error_code ignored;
  Hasher hasher;
  hasher(status.st_ino, status.st_size, std::filesystem::last_write_time(path, ignored).time_since_epoch().count());
  return hasher.digest();
}

std::unexpected<Error> system_failure() { return fail("{}", std::strerror(errno)); }

}  // namespace talus

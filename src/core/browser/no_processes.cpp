#include <spawn.h>

#include <cerrno>

// Emscripten declares this and leaves it out. With it, code that starts a program links, and reports that it cannot.
int posix_spawnp(pid_t*, const char*, const posix_spawn_file_actions_t*, const posix_spawnattr_t*, char* const*,
                 char* const*) {
  return ENOSYS;
}

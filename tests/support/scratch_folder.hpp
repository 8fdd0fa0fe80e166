#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "talus/core/files.hpp"

namespace talus::test {

/// A new folder, removed with its contents at the end of the scope.
class ScratchFolder {
 public:
  ScratchFolder() { TALUS_ASSERT(mkdtemp(path_.data()) != nullptr); }
  ~ScratchFolder() { std::filesystem::remove_all(path_); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::string& path() const { return path_; }
  std::string file(const std::string& name) const { return path_ + "/" + name; }
  std::string write(const std::string& name, std::string_view contents) const {
    write_file(file(name), contents).value();
    return file(name);
  }

 private:
  std::string path_ = testing::TempDir() + "talus-XXXXXX";
};

}  // namespace talus::test

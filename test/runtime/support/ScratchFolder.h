#pragma once

#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <set>
#include <sstream>

namespace ringsmith::testing {

/// Runs a test in an empty working directory of its own.
class InScratchFolder : public ::testing::Test {
protected:
  void SetUp() override {
    ASSERT_NE(mkdtemp(folder.data()), nullptr);
    std::filesystem::current_path(folder);
  }
  void TearDown() override {
    std::filesystem::current_path(previous);
    std::filesystem::remove_all(folder);
  }

  static void writeFile(const std::string &path, const std::string &text) {
    std::ofstream(path, std::ios::binary) << text;
  }
  static std::string readFile(const std::string &path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
  }
  static std::set<std::string> listFiles() {
    std::set<std::string> names;
    for (const auto &entry : std::filesystem::recursive_directory_iterator("."))
      names.insert(entry.path().lexically_normal());
    return names;
  }

private:
  std::filesystem::path previous = std::filesystem::current_path();
  std::string folder = ::testing::TempDir() + "ringsmith-XXXXXX";
};

} // namespace ringsmith::testing

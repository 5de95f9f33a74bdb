#include "runtime/common/io/AtomicFile.h"
#include "runtime/common/support/Error.h"
#include "test/runtime/support/ScratchFolder.h"

#include <csignal>
#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

/// A file system that may lack hard links or fail to flush, and that tells what was flushed.
static struct {
  bool hasLinks = true;
  bool canFlush = true;
  std::vector<std::string> flushed;
} disk;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker fixes these.
extern "C" int __real_link(const char *from, const char *to);
extern "C" int __wrap_link(const char *from, const char *to) {
  errno = EPERM;
  return disk.hasLinks ? __real_link(from, to) : -1;
}

/// Notes a file by its name, and a folder by the names in it.
extern "C" int __wrap_fsync(int descriptor) {
  namespace fs = std::filesystem;
  const fs::path path = fs::read_symlink("/proc/self/fd/" + std::to_string(descriptor));
  std::set<std::string> names;
  if (fs::is_directory(path))
    for (const fs::directory_entry &entry : fs::directory_iterator(path))
      names.insert(entry.path().filename());
  disk.flushed.push_back(names.empty() ? path.filename().string() : testing::PrintToString(names));
  errno = EIO;
  return disk.canFlush ? 0 : -1;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace ringsmith::testing {
namespace {

class AtomicFileTest : public InScratchFolder {
protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    writeFile("out", "old");
    disk = {};
  }
  void TearDown() override {
    disk = {};
    InScratchFolder::TearDown();
  }
  static void expectOnly(const std::string &text) {
    EXPECT_EQ(listFiles(), std::set<std::string>{"out"});
    EXPECT_EQ(readFile("out"), text);
  }
};

TEST_F(AtomicFileTest, ReplacesAFileOnlyOnCommit) {
  AtomicFile("out").write("abandoned");
  expectOnly("old");
  AtomicFile file("out");
  file.write("new");
  EXPECT_EQ(readFile("out"), "old");
  file.commit();
  expectOnly("new");
}

TEST_F(AtomicFileTest, APrivateFileStaysPrivate) {
  using std::filesystem::perms;
  std::filesystem::permissions("out", perms::owner_read | perms::owner_write);
  AtomicFile("out").commit();
  EXPECT_EQ(std::filesystem::status("out").permissions(), perms::owner_read | perms::owner_write);
}

TEST_F(AtomicFileTest, AnOpenDescriptorIsAppendedTo) {
  const int descriptor = open("out", O_WRONLY | O_APPEND);
  AtomicFile file("/dev/fd/" + std::to_string(descriptor));
  file.write("er");
  file.commit();
  close(descriptor);
  expectOnly("older");
}

TEST_F(AtomicFileTest, CommitNewReplacesNothing) {
  EXPECT_THROW(AtomicFile("out").commitNew(), Error);
  expectOnly("old");
}

TEST_F(AtomicFileTest, CommitNewNeedsNoHardLinks) {
  disk.hasLinks = false;
  EXPECT_THROW(AtomicFile("out").commitNew(), Error);
  expectOnly("old");
  std::filesystem::remove("out");
  AtomicFile file("out", 0600);
  file.write("key");
  file.commitNew();
  expectOnly("key");
}

TEST_F(AtomicFileTest, TheBytesAreFlushedBeforeTheNameAndTheFolderAfter) {
  using ::testing::StartsWith;
  AtomicFile("out").commit();
  createFolder("a/b/");
  AtomicFile("a/b/key").commitNew();
  EXPECT_THAT(disk.flushed,
              ::testing::IsSupersetOf({R"({ "out" })", R"({ "a", "out" })", R"({ "b" })"}));
  EXPECT_THAT(disk.flushed.front(), StartsWith("out.partial-"));
  EXPECT_THAT(std::vector(disk.flushed.end() - 2, disk.flushed.end()),
              ::testing::ElementsAre(StartsWith("key.partial-"), R"({ "key" })"));
}

TEST_F(AtomicFileTest, AFailedFlushKeepsTheOldFile) {
  disk.canFlush = false;
  EXPECT_THAT([] { AtomicFile("out").commit(); },
              ::testing::Throws<Error>(::testing::Property(&Error::status, Status::Resource)));
  expectOnly("old");
}

TEST_F(AtomicFileTest, AnInterruptLeavesNothingBehind) {
  auto interrupted = [] {
    std::signal(SIGINT, SIG_DFL);
    AtomicFile file("out");
    file.write("new");
    std::raise(SIGINT);
  };
  EXPECT_EXIT(interrupted(), ::testing::KilledBySignal(SIGINT), "");
  expectOnly("old");
}

} // namespace
} // namespace ringsmith::testing

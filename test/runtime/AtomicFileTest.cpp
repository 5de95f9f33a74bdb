#include "runtime/io/AtomicFile.h"
#include "runtime/support/Error.h"
#include "test/runtime/support/ScratchFolder.h"

#include <csignal>

namespace ringsmith::testing {
namespace {

class AtomicFileTest : public InScratchFolder {
protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    writeFile("out", "old");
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

TEST_F(AtomicFileTest, CommitNewReplacesNothing) {
  EXPECT_THROW(AtomicFile("out").commitNew(), Error);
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

#pragma once

#include "runtime/program/files/Records.h"
#include "test/runtime/support/ScratchFolder.h"

#include <gmock/gmock.h>

namespace ringsmith::testing {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// Runs a program's commands in a folder of their own.
class CommandTest : public InScratchFolder {
protected:
  /// Returns the exit status.
  virtual int runProgram(std::vector<std::string> arguments) const = 0;

  /// The program has no GPU kernels, so it runs on the CPU unless the line says otherwise.
  Outcome run(const std::string &line) const {
    std::istringstream words(line.find("--device") == std::string::npos ? line + " --device cpu"
                                                                        : line);
    ::testing::internal::CaptureStdout();
    ::testing::internal::CaptureStderr();
    const int status = runProgram({std::istream_iterator<std::string>(words), {}});
    return {status, ::testing::internal::GetCapturedStdout(),
            ::testing::internal::GetCapturedStderr()};
  }

  std::string succeed(const std::string &line) const {
    const Outcome outcome = run(line);
    EXPECT_EQ(outcome.status, 0) << line << '\n' << outcome.err;
    return outcome.out;
  }

  /// A refusal also prints no result and leaves no file.
  void refuse(const std::string &line, int status, const std::string &message) const {
    SCOPED_TRACE(line);
    const std::set<std::string> before = listFiles();
    const Outcome outcome = run(line);
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.err, ::testing::HasSubstr(message));
    EXPECT_EQ(outcome.out, "");
    EXPECT_EQ(listFiles(), before);
  }

  /// Copies a ciphertext file with changes, under checksums that are right.
  static void rewrite(const std::string &from, const std::string &to,
                      const std::function<void(Header &)> &changeHeader,
                      const std::function<void(std::vector<Word> &)> &changeRecord) {
    RecordReader reader(from);
    Header header = reader.header();
    changeHeader(header);
    RecordWriter writer(to, header);
    for (uint64_t batch = 0; batch < reader.header().batches(); ++batch)
      for (const EncryptedPort &port : reader.header().ports)
        for (const StoredCiphertext &stored : port.ciphertexts)
          if (stored.limbs != 0) {
            CiphertextRecord record = readCiphertext(reader, port, stored.limbs, 0).unpack();
            changeRecord(record.words);
            writeCiphertext(writer, reader.header().parameters, record, stored.limbs);
          }
    writer.commit();
  }
};

} // namespace ringsmith::testing

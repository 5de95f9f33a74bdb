#include "runtime/common/process/TemporaryFile.h"

#include "runtime/common/support/Error.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

namespace ringsmith {

namespace fs = llvm::sys::fs;

TemporaryFile::TemporaryFile(std::string_view suffix, std::string_view content) {
  llvm::SmallString<128> model;
  llvm::sys::path::system_temp_directory(true, model);
  llvm::sys::path::append(model, "ringsmith-%%%%%%%%." + std::string(suffix));
  int descriptor = -1;
  llvm::SmallString<128> created;
  std::error_code failure = fs::make_absolute(model);
  if (!failure)
    failure = fs::createUniqueFile(model, descriptor, created, fs::OF_None, fs::owner_all);
  if (!failure) {
    name = std::string(created);
    llvm::sys::RemoveFileOnSignal(name);
    llvm::raw_fd_ostream stream(descriptor, true);
    stream << content;
    stream.close();
    failure = stream.error();
    stream.clear_error();
  }
  if (failure) {
    std::ignore = fs::remove(name);
    throw Error(Status::Resource, "cannot write a temporary file in " +
                                      llvm::sys::path::parent_path(model).str() + ": " +
                                      failure.message());
  }
}

std::string TemporaryFile::read() const {
  const auto buffer = llvm::MemoryBuffer::getFile(name);
  if (!buffer)
    throw Error(Status::Resource, name + ": " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

TemporaryFile::~TemporaryFile() {
  std::ignore = fs::remove(name);
  llvm::sys::DontRemoveFileOnSignal(name);
}

} // namespace ringsmith

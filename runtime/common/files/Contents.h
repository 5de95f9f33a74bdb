// What a header says of the records that follow it.
#pragma once

#include "runtime/common/files/RecordFile.h"

namespace ringsmith {

/// The bytes of all the records of a ciphertext, without their framing.
Integer ciphertextBytes(const Header &header);

/// Reads all the records of any file, and returns their bytes. Throws Error unless each is in its
/// place and passes its checksum, and together they are as long as the header implies.
uint64_t checkRecords(RecordReader &file);

} // namespace ringsmith

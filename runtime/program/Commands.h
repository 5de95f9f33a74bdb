// The commands of a compiled program; docs/commands.md describes them. Failures throw Error.
#pragma once

#include "runtime/common/io/Rows.h"
#include "runtime/program/Options.h"
#include "runtime/program/Program.h"

namespace ringsmith {

void infoCommand(const Program &program, const Options &options);
void keygenCommand(const Program &program, const Options &options);
void encryptCommand(const Program &program, const Options &options);
void evalCommand(const Program &program, const Options &options);
/// Only the runtime of 32-bit words has this one.
void switchCommand(const Program &program, const Options &options);
void decryptCommand(const Program &program, const Options &options);
void runCommand(const Program &program, const Options &options);
void benchCommand(const Program &program, const Options &options);

inline RowFormat rowFormat(const Options &options) {
  return options.bits ? RowFormat::Bits : RowFormat::Csv;
}

inline RowOptions rowOptions(const Options &options) {
  return {rowFormat(options), options.decimal};
}

} // namespace ringsmith

#pragma once

#include "runtime/program/Evaluation.h"

namespace ringsmith {

/// The client's steps around an evaluation, for `run` and `bench`. Nothing goes to a file.
class RoundTrip {
public:
  /// One batch.
  struct Inputs {
    ClearRows secrets;
    ClearRows publics;
    Batch batch;
  };

  /// `rows` has the wires of all input ports.
  RoundTrip(const Program &program, Evaluation &evaluation, const RowSource &rows)
      : program(program), evaluation(evaluation), rows(rows) {}

  /// Up to `Evaluation::evaluateOnce`.
  void start() const {
    evaluation.start(rows.select(program.publicWires));
    if (const InputGroup &group = program.uniformInputs; !group.ports.empty())
      evaluation.encryptInputs(rows.read(program.layout.batch(0, rows.count))
                                   .select(group.wires)
                                   .repeatFirst(program.uniformRows()),
                               group);
  }

  [[nodiscard]] Inputs read(Batch batch) const {
    const ClearRows all = rows.read(batch);
    return {all.select(program.rowInputs.wires), all.select(program.publicWires), batch};
  }

  void encrypt(const Inputs &inputs) const {
    evaluation.encryptInputs(inputs.secrets, program.rowInputs);
    evaluation.loadPublicInputs(inputs.publics, inputs.batch);
  }

  [[nodiscard]] std::unique_ptr<Decryption> startDecrypting() const {
    return evaluation.startDecrypting(rows.count);
  }

private:
  const Program &program;
  Evaluation &evaluation;
  const RowSource &rows;
};

} // namespace ringsmith

#pragma once

#include "runtime/program/Engine.h"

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
  RoundTrip(const Program &program, Engine &engine, const RowSource &rows)
      : program(program), engine(engine), rows(rows) {}

  /// Up to `Engine::evaluateOnce`.
  void start() const {
    engine.start(rows.select(program.publicWires));
    if (const InputGroup &group = program.uniformInputs; !group.ports.empty())
      engine.encryptInputs(rows.read(program.layout.batch(0, rows.count))
                               .select(group.wires)
                               .repeatFirst(program.uniformRows()),
                           group);
  }

  [[nodiscard]] Inputs read(Batch batch) const {
    const ClearRows all = rows.read(batch);
    return {all.select(program.rowInputs.wires), all.select(program.publicWires), batch};
  }

  void encrypt(const Inputs &inputs) const {
    engine.encryptInputs(inputs.secrets, program.rowInputs);
    engine.loadPublicInputs(inputs.publics, inputs.batch);
  }

  [[nodiscard]] std::unique_ptr<Decryption> startDecrypting() const {
    return engine.startDecrypting(program.outputHeader("", rows.count), "the result");
  }

private:
  const Program &program;
  Engine &engine;
  const RowSource &rows;
};

} // namespace ringsmith

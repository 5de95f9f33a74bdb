#include "runtime/program/RowSource.h"

#include "runtime/common/netlist/PortIndex.h"
#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/common/support/Error.h"
#include "runtime/program/InputIndex.h"

#include <set>

namespace ringsmith {
namespace {

std::vector<Port> without(std::vector<Port> all, std::span<const Port> some) {
  const PortIndex index(some);
  std::erase_if(all, [&](const Port &port) { return index.find(port.name).has_value(); });
  return all;
}

/// `ports` may be elements of the program's.
std::set<std::string> findUniformNames(const Program &program, std::span<const Port> ports) {
  const InputIndex index(program, program.manifest.inputs);
  std::set<std::string> names;
  for (const Port &port : ports)
    if (const std::optional<NamedInput> input =
            port.isPublic ? std::nullopt : index.find(port.name);
        input && input->port.isUniform)
      names.insert(port.name);
  return names;
}

class RowFile {
public:
  RowFile(const Program &program, InputFile input, std::span<const Port> ports,
          const RowOptions &given)
      : program(program), file(std::move(input)), ports(writtenPorts(ports)),
        uniformNames(findUniformNames(program, ports)),
        otherInputs(without(writtenPorts(program.manifest.inputPorts), ports)),
        outputs(writtenPorts(withoutCheck(program.manifest.outputPorts))), options(given),
        firstBatch(start()), count(firstBatch.count()) {
    checkUniformPorts(firstBatch, 0);
    for (ClearRows rows = next(); rows.count() != 0; rows = next()) {
      checkUniformPorts(rows, count);
      count += rows.count();
    }
    checkRowLimit(program, count, file.name());
  }

  [[nodiscard]] uint64_t rows() const { return count; }

  ClearRows read(Batch batch) {
    if (batch.firstRow == 0 && batch.rows == firstBatch.count())
      return firstBatch;
    if (batch.firstRow < nextRow)
      restart();
    while (nextRow < batch.firstRow)
      next(batch.firstRow - nextRow);
    ClearRows rows = next(batch.rows);
    if (rows.count() != batch.rows)
      throw Error(Status::BadInput, file.name() + ": the file changed while it was being read");
    checkUniformPorts(rows, batch.firstRow);
    return rows;
  }

private:
  ClearRows start() {
    options.otherInputs = otherInputs;
    options.outputs = outputs;
    file.mark();
    restart();
    return next();
  }

  void restart() {
    file.rewind();
    nextRow = 0;
    if (program.manifest.hasNumberRows())
      parse = [read = openNumberRows(file, ports, options)](size_t n) {
        return ClearRows(read(n));
      };
    else
      parse = [read = openRows(file, ports, options)](size_t n) { return ClearRows(read(n)); };
  }

  /// At most a batch.
  ClearRows next(uint64_t most = UINT64_MAX) {
    const uint64_t wanted = std::min<uint64_t>(most, program.layout.rows());
    nextRow += wanted;
    return parse(wanted);
  }

  void checkUniformPorts(const ClearRows &rows, uint64_t firstRow) const {
    size_t first = 0;
    for (const Port &port : ports) {
      const size_t rowsToCheck = uniformNames.contains(port.name) ? rows.count() : 0;
      for (size_t row = 0; row < rowsToCheck; ++row)
        for (size_t wire = first; wire < first + port.wires(); ++wire)
          if (!rows.matchesFirst(firstBatch, row, wire))
            throw Error(Status::BadInput, file.name() + ": the port '" + port.name +
                                              "' is uniform, but row " +
                                              std::to_string(firstRow + row + 1) +
                                              " gives it another value than row 1");
      first += port.wires();
    }
  }

  const Program &program;
  InputFile file;
  std::vector<Port> ports;
  std::set<std::string> uniformNames;
  std::vector<Port> otherInputs;
  std::vector<Port> outputs;
  RowOptions options;
  std::function<ClearRows(size_t)> parse;
  uint64_t nextRow = 0;
  ClearRows firstBatch; ///< Kept, so that a small file is read only once.
  uint64_t count;
};

} // namespace

RowSource RowSource::select(std::vector<size_t> wires) const {
  return {name, count,
          [all = read, wires = std::move(wires)](Batch batch) { return all(batch).select(wires); }};
}

RowSource openRowFile(const Program &program, InputFile file, std::span<const Port> ports,
                      const RowOptions &options) {
  std::string name = file.name();
  const auto opened = std::make_shared<RowFile>(program, std::move(file), ports, options);
  return {std::move(name), opened->rows(), [opened](Batch batch) { return opened->read(batch); }};
}

RowSource rowsWithoutWires(const Program &program, uint64_t count) {
  return {"", count,
          [&program](Batch batch) { return ClearRows::withoutWires(program, batch.rows); }};
}

} // namespace ringsmith

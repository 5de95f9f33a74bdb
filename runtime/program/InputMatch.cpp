#include "runtime/program/InputMatch.h"

#include "runtime/common/support/Error.h"
#include "runtime/program/InputIndex.h"

#include <list>
#include <utility>

namespace ringsmith {
namespace {

/// Inputs, each with the name under which a file gives it.
using GivenInputs = std::map<size_t, const std::string *>;

/// The files that give the same ports.
struct JoinedFiles {
  GivenInputs inputs;
  const RecordReader *first;
  const RecordReader *last;
  RowRuns runs;

  [[nodiscard]] std::string name() const {
    return first == last ? first->name() : first->name() + " to " + last->name();
  }
};

std::string describeRuns(const RowRuns &runs) {
  std::string text;
  for (const uint64_t rows : runs.lengths())
    text += (text.empty() ? "" : " + ") + std::to_string(rows);
  return text;
}

class InputMatcher {
public:
  InputMatcher(const Program &program, const std::map<std::string, std::string> &newNames)
      : program(program), newNames(newNames), index(program, program.manifest.inputs),
        givenBy(program.manifest.inputs.size()) {}

  FileUse add(const RecordReader &file) {
    FileUse use;
    GivenInputs uniform;
    GivenInputs rows;
    for (const EncryptedPort &given : file.header().ports)
      take(file, given, given.isUniform ? uniform : rows,
           given.isUniform ? use.uniformInputs : use.rowInputs);
    if (uniform.empty() && rows.empty() && !file.header().ports.empty())
      file.fail("does not fit this program: it holds the port '" +
                nameOf(file.header().ports.front()) + "', but the secret ports are " +
                listNames(program.secretPorts) + "; --rename gives a port another name");
    claim(file, uniform, "; it is uniform, so only one file may hold it");
    if (rows.empty())
      return use;
    JoinedFiles &group = findGroup(file, std::move(rows));
    group.last = &file;
    use.firstBatch = group.runs.batches();
    for (const uint64_t run : file.header().rowRuns().lengths())
      group.runs.append(run);
    use.endBatch = group.runs.batches();
    return use;
  }

  InputMatch finish(std::vector<FileUse> uses) const {
    checkComplete();
    if (groups.empty())
      return {std::move(uses), std::nullopt, ""};
    const JoinedFiles &first = groups.front();
    for (const JoinedFiles &group : groups) {
      if (group.runs.rows() != first.runs.rows())
        throw Error(Status::BadInput,
                    group.name() + ": the number of rows is " + std::to_string(group.runs.rows()) +
                        ", but in " + first.name() + " it is " + std::to_string(first.runs.rows()));
      if (group.runs.lengths() != first.runs.lengths())
        throw Error(Status::BadInput, group.name() + ": the rows come as " +
                                          describeRuns(group.runs) + ", but in " + first.name() +
                                          " as " + describeRuns(first.runs) +
                                          "; encrypt every port in files of the same rows");
    }
    return {std::move(uses), first.runs, first.name()};
  }

private:
  [[nodiscard]] const std::string &nameOf(const EncryptedPort &given) const {
    const auto renamed = newNames.find(given.port.name);
    return renamed != newNames.end() ? renamed->second : given.port.name;
  }

  void take(const RecordReader &file, const EncryptedPort &given, GivenInputs &inputs,
            std::vector<size_t> &records) const {
    const std::string &name = nameOf(given);
    const std::optional<NamedInput> expected = index.find(name);
    if (expected)
      checkPortFits(program, file, given, expected->port);
    for (size_t i = 0; i < given.ciphertexts.size(); ++i) {
      if (expected && !inputs.emplace(expected->firstInput + i, &name).second)
        file.fail("it gives the port '" + name +
                  "' twice; --rename one of them to a name that is no port's");
      if (given.ciphertexts[i].limbs != 0)
        records.push_back(expected ? expected->firstInput + i : FileUse::kIgnored);
    }
  }

  void claim(const RecordReader &file, const GivenInputs &inputs, const char *advice) {
    for (const auto &[input, name] : inputs)
      if (const RecordReader *earlier = std::exchange(givenBy[input], &file))
        file.fail("the port '" + *name + "' has already arrived in " + earlier->name() + advice);
  }

  JoinedFiles &findGroup(const RecordReader &file, GivenInputs inputs) {
    for (JoinedFiles &group : groups)
      if (std::ranges::equal(std::views::keys(group.inputs), std::views::keys(inputs)))
        return group;
    claim(file, inputs, "; files are joined only if they give the very same ports");
    groups.push_back(
        {std::move(inputs), &file, &file, RowRuns(program.layout, std::vector<uint64_t>())});
    return groups.back();
  }

  void checkComplete() const {
    std::span<const RecordReader *const> rest = givenBy;
    for (const EncryptedPort &expected : index.all()) {
      const auto own = rest.first(expected.ciphertexts.size());
      rest = rest.subspan(own.size());
      const auto lacking = std::ranges::find(own, nullptr);
      if (lacking == own.end())
        continue;
      const Port port = expected.port.written();
      const bool hasSome = std::ranges::count(own, nullptr) != std::ssize(own);
      const size_t element = (lacking - own.begin()) * port.elements() / own.size();
      throw Error(Status::BadInput, "no --input holds the port '" +
                                        (hasSome ? port.elementName(element) : port.name) + "'");
    }
  }

  const Program &program;
  const std::map<std::string, std::string> &newNames;
  InputIndex index;
  std::vector<const RecordReader *> givenBy; ///< For each input, the first file that has it.
  std::list<JoinedFiles> groups;
};

} // namespace

InputMatch matchInputs(const Program &program, std::span<const RecordReader *const> files,
                       const std::map<std::string, std::string> &newNames) {
  InputMatcher matcher(program, newNames);
  std::vector<FileUse> uses;
  uses.reserve(files.size());
  for (const RecordReader *file : files)
    uses.push_back(matcher.add(*file));
  return matcher.finish(std::move(uses));
}

} // namespace ringsmith

#include "runtime/program/InputIndex.h"

#include "runtime/common/support/Error.h"

#include <charconv>

namespace ringsmith {

/// Removes the last subscript from a name, if it has one as `Port::elementName` writes it.
static std::optional<uint32_t> takeSubscript(std::string_view &name) {
  const size_t open = name.rfind('[');
  if (open == std::string_view::npos)
    return std::nullopt;
  uint32_t subscript = 0;
  std::from_chars(name.data() + open + 1, name.data() + name.size(), subscript);
  if (name.substr(open + 1) != std::to_string(subscript) + "]")
    return std::nullopt;
  name = name.substr(0, open);
  return subscript;
}

InputIndex::InputIndex(const Program &program, std::span<const CiphertextPlace> inputs)
    : lanes(program.layout.lanes()), names(program.secretPorts),
      ports(program.describeInputs(inputs)), firstInputs{0} {
  for (const EncryptedPort &port : ports)
    firstInputs.push_back(firstInputs.back() + port.ciphertexts.size());
}

std::optional<NamedInput> InputIndex::find(const std::string &name) const {
  if (const std::optional<size_t> whole = names.find(name))
    return NamedInput{ports[*whole], firstInputs[*whole]};
  std::vector<uint32_t> subscripts;
  for (std::string_view rest = name; const std::optional<uint32_t> last = takeSubscript(rest);) {
    subscripts.push_back(*last);
    if (const std::optional<size_t> array = names.find(rest)) {
      std::ranges::reverse(subscripts);
      return cutOut(*array, subscripts, name);
    }
  }
  return std::nullopt;
}

std::optional<NamedInput> InputIndex::cutOut(size_t array, std::span<const uint32_t> subscripts,
                                             const std::string &name) const {
  const EncryptedPort &whole = ports[array];
  if (subscripts.size() > whole.port.written().shape.size())
    return std::nullopt;
  EncryptedPort part{whole.port, {}, whole.isPadded, whole.wires, whole.isSeeded, whole.isUniform};
  Port &port = part.port;
  size_t first = 0;
  for (const uint32_t subscript : subscripts) {
    if (subscript >= port.shape.front())
      return std::nullopt;
    port.shape.erase(port.shape.begin());
    first += subscript * port.wires();
  }
  if (lanes > 1)
    throw Error(Status::BadUsage,
                "'" + name + "' cannot be encrypted apart from the rest of '" + port.name +
                    "', as this program packs arrays; compile with --disable packing");
  port.name = name;
  port.isBitOfArray = !port.hasNumberRows() && port.wires() == 1;
  const auto own = std::span(whole.ciphertexts).subspan(first, port.wires());
  part.ciphertexts.assign(own.begin(), own.end());
  return NamedInput{std::move(part), firstInputs[array] + first};
}

} // namespace ringsmith

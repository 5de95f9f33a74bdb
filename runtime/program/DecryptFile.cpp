#include "runtime/program/DecryptFile.h"

#include "runtime/common/support/Progress.h"
#include "runtime/program/files/CiphertextStream.h"

#include <algorithm>

namespace ringsmith {
namespace {

/// The columns of the uniform ports, which begin every line.
struct Prefix {
  std::string header;
  std::string line;
};

Prefix decryptUniform(KeyHolder &keys, const RecordReader &file, CiphertextStream &stream,
                      RowFormat format, ArrayWriter &arrays) {
  const Header part = file.header().uniformPart();
  if (part.ports.empty())
    return {};
  const std::unique_ptr<Decryption> decryption = keys.startDecrypting(part, file.name());
  for (size_t left = countRecords(part.ports); left > 0; --left)
    decryption->add(stream.next());
  const ClearRows row = decryption->takeBatch();
  if (isArrays(format)) {
    row.addTo(arrays, decryption->ports());
    return {};
  }
  Prefix prefix{row.formatHeader(decryption->ports(), format),
                row.formatLines(decryption->ports(), format)};
  if (part.ports.size() == file.header().ports.size())
    return prefix;
  if (format == RowFormat::Csv)
    prefix.header.back() = prefix.line.back() = ',';
  else
    prefix.line.pop_back();
  return prefix;
}

std::string withPrefix(const std::string &prefix, std::string_view lines) {
  std::string text;
  for (size_t end = 0; (end = lines.find('\n') + 1) != 0; lines.remove_prefix(end))
    text.append(prefix).append(lines.substr(0, end));
  return text;
}

} // namespace

void checkDecryptable(const Program &program, const RecordReader &file, const KeyName &key,
                      const RecordReader *keyFile) {
  if (keyFile != nullptr)
    checkKind(*keyFile, FileKind::SecretKey);
  checkKind(file, FileKind::Ciphertext);
  // Another owner's key seldom fits the parameters either, but that is not the mistake.
  checkSameKey(file, key);
  if (keyFile != nullptr)
    checkFits(program, *keyFile, FileKind::SecretKey);
  checkFits(program, file, FileKind::Ciphertext);
  for (const EncryptedPort &encrypted : file.header().ports)
    if (std::ranges::count(encrypted.ciphertexts, 0U, &StoredCiphertext::limbs) != 0)
      file.fail("port '" + encrypted.port.name +
                "' cannot be decrypted: wires that its circuit does not use were left out");
  if (file.header().ports.empty())
    file.fail("it holds no ports");
}

void decryptFile(KeyHolder &keys, RecordReader &file, RowFormat format,
                 const std::function<void(std::string_view)> &write) {
  const Header rest = file.header().rowPart();
  CiphertextStream stream(file);
  ArrayWriter arrays(format);
  const Prefix prefix = decryptUniform(keys, file, stream, format, arrays);
  if (rest.ports.empty()) {
    write(isArrays(format) ? arrays.finish() : prefix.header + prefix.line);
    return stream.finish();
  }
  const std::unique_ptr<Decryption> decryption = keys.startDecrypting(rest, file.name());
  const size_t records = countRecords(rest.ports);
  const uint64_t batches = rest.batches();
  Progress progress("decrypting", batches * records);
  for (uint64_t batch = 0; batch < batches; ++batch) {
    for (size_t record = 0; record < records; ++record, progress.advance())
      decryption->add(stream.next());
    const ClearRows rows = decryption->takeBatch();
    if (isArrays(format)) {
      rows.addTo(arrays, decryption->ports());
      continue;
    }
    if (batch == 0)
      write(prefix.header + rows.formatHeader(decryption->ports(), format));
    write(withPrefix(prefix.line, rows.formatLines(decryption->ports(), format)));
  }
  stream.finish();
  if (isArrays(format))
    write(arrays.finish());
}

} // namespace ringsmith

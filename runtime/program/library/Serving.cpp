#include "runtime/program/library/serving.h"

#include "runtime/common/files/Contents.h"
#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/common/params/Security.h"
#include "runtime/common/support/Cancellation.h"
#include "runtime/program/library/Boundary.h"

using namespace ringsmith;
using namespace ringsmith::library;

static Header describeAllInputs() {
  const Manifest &manifest = program().manifest;
  Header header = program().header(FileKind::Ciphertext, "");
  header.rows = program().sumsRows() ? std::min<uint64_t>(manifest.maxRows, kMostRows) : kMostRows;
  header.ports = program().describeInputs(manifest.encryptedInputs());
  std::ranges::stable_partition(header.ports, &EncryptedPort::isUniform);
  for (const Port &port : program().publicPorts)
    header.ports.push_back(
        {port, std::vector<StoredCiphertext>(program().layout.ciphertexts(port.wires()))});
  if (endsInCheck(manifest.outputPorts))
    header.ports.push_back(program().outputHeader("", 1).ports.back());
  return header;
}

int rs_circuit_private_describe(ringsmith_bytes *info, ringsmith_bytes *header) {
  return guard([&] {
    Result infoText;
    Result headerText;
    infoText.appendText(reportJson(clientPart(program().manifest)));
    headerText.appendText(encodeHeader(describeAllInputs()));
    *info = infoText.release();
    *header = headerText.release();
  });
}

int rs_circuit_private_public_columns(ringsmith_bytes rows, ringsmith_bytes *text) {
  return guard([&] {
    const RowSource source = openPublicRows(program(), open(rows, "public rows"), RowFormat::Csv);
    Result columns;
    for (const Batch batch : program().layout.eachBatch(source.count)) {
      const ClearRows part = source.read(batch);
      if (batch.index == 0)
        columns.appendText(part.formatHeader(program().publicPorts, RowFormat::Csv));
      columns.appendText(part.formatLines(program().publicPorts, RowFormat::Csv));
    }
    *text = columns.release();
  });
}

int rs_circuit_private_eval(int *cancel, rs_circuit_key *key, const ringsmith_bytes *inputs,
                            size_t count, ringsmith_bytes public_rows, const char *rename,
                            ringsmith_bytes *output) {
  const Cancellation cancellation(*cancel);
  return rs_circuit_eval(key, inputs, count, public_rows, rename, output);
}

int rs_circuit_private_check(ringsmith_bytes eval_key, ringsmith_bytes ciphertext) {
  return guard([&] {
    RecordReader file(open(ciphertext, "the ciphertext"));
    checkFits(program(), file, FileKind::Ciphertext);
    checkSameKey(file, KeyName(RecordReader(open(eval_key, "the key"))));
    checkRecords(file);
  });
}

int rs_circuit_private_measure(ringsmith_bytes eval_key, const ringsmith_bytes *inputs,
                               size_t count, ringsmith_bytes public_rows, const char *rename,
                               double *bytes) {
  return guard([&] {
    const KeyName key(RecordReader(open(eval_key, "the key")));
    const EvalInputs matched = openInputs(key, inputs, count, public_rows, rename);
    *bytes = ciphertextBytes(matched.outputHeader(key.fingerprint)).get_d();
  });
}

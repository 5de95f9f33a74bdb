#include "runtime/common/files/Migration.h"
#include "runtime/common/io/Simulate.h"
#include "runtime/common/support/Error.h"
#include "runtime/common/support/Notes.h"
#include "runtime/program/DecryptFile.h"
#include "runtime/program/Encryption.h"
#include "runtime/program/EvalInputs.h"
#include "runtime/program/Keys.h"
#include "runtime/program/library/Boundary.h"

#include <utility>

using namespace ringsmith;
using namespace ringsmith::library;

static DeviceChoice parseDevice(const char *name) {
  const std::string device = name != nullptr ? name : "auto";
  if (device != "auto" && device != "cuda" && device != "cpu")
    throw Error(Status::BadUsage, "the device is '" + device + "', not auto, cuda or cpu");
  return device == "auto"   ? DeviceChoice::Auto
         : device == "cuda" ? DeviceChoice::Cuda
                            : DeviceChoice::Cpu;
}

const char *rs_circuit_message() { return message().c_str(); }

void rs_circuit_free(ringsmith_bytes *result) {
  if (result != nullptr)
    wipeAndFree(std::exchange(*result, {}));
}

int rs_circuit_info(ringsmith_bytes *json) {
  return guard([&] {
    requirePointer(json, "json");
    Result text;
    text.appendText(reportJson(program().manifest));
    *json = text.release();
  });
}

int rs_circuit_keygen(const char *device, ringsmith_bytes from, ringsmith_bytes *secret_key,
                      ringsmith_bytes *public_key, ringsmith_bytes *eval_key) {
  return guard([&] {
    requirePointer(secret_key, "secret_key");
    requirePointer(public_key, "public_key");
    requirePointer(eval_key, "eval_key");
    noteSecurity(program());
    std::optional<RecordReader> existing;
    if (from.data != nullptr)
      existing.emplace(open(from, "the secret key"));
    const DeviceChoice choice = parseDevice(device);
    const GpuScope scope(choice != DeviceChoice::Cpu);
    const KeyMaker maker(program(), choice, existing ? &*existing : nullptr);
    Result secretBytes(Result::Kind::Secret);
    Result publicBytes;
    Result evalBytes;
    RecordWriter secretFile(secretBytes.sink(), maker.header(FileKind::SecretKey));
    RecordWriter publicFile(publicBytes.sink(), maker.header(FileKind::PublicKey));
    RecordWriter evalFile(evalBytes.sink(), maker.header(FileKind::EvalKey));
    writeSecretKey(secretFile, maker.secret);
    maker.engine.keys->writePublicKey(publicFile);
    maker.engine.keys->writeEvalKey(evalFile);
    *secret_key = secretBytes.release();
    *public_key = publicBytes.release();
    *eval_key = evalBytes.release();
  });
}

int rs_circuit_migrate(ringsmith_bytes eval_key, ringsmith_bytes public_key,
                       ringsmith_bytes *migrated) {
  return guard([&] {
    requirePointer(migrated, "migrated");
    RecordReader evalFile(open(eval_key, "the evaluation key"));
    RecordReader publicFile(open(public_key, "the public key"));
    Result bytes;
    mergePublicKey(evalFile, publicFile, bytes.sink());
    *migrated = bytes.release();
  });
}

int rs_circuit_load_key(const char *device, ringsmith_bytes key, rs_circuit_key **loaded) {
  return guard([&] {
    requirePointer(static_cast<void *>(loaded), "loaded");
    noteSecurity(program());
    RecordReader file(open(key, "the key"));
    const FileKind kind = file.header().kind;
    if (kind == FileKind::Ciphertext)
      file.fail("this is a ciphertext, but a key is needed");
    if (kind == FileKind::EvalKey && program().isClient())
      throw Error(Status::BadUsage, "this library was compiled with --client, and cannot evaluate");
    checkFits(program(), file, kind);
    const DeviceChoice choice = parseDevice(device);
    const bool mayUseGpu = choice != DeviceChoice::Cpu;
    const GpuScope scope(mayUseGpu);
    Engine engine = openWithKey(program(), choice, file);
    *loaded = new rs_circuit_key{kind, KeyName(file), std::move(engine), mayUseGpu};
  });
}

void rs_circuit_unload_key(rs_circuit_key *key) {
  if (key == nullptr || key->process != getpid())
    return;
  const GpuScope scope(key->mayUseGpu);
  delete key;
}

int rs_circuit_encrypt(rs_circuit_key *key, ringsmith_bytes rows, const char *ports,
                       ringsmith_bytes *ciphertext) {
  return guard([&] {
    requirePointer(ciphertext, "ciphertext");
    const auto turn = useKey(key, {FileKind::PublicKey, FileKind::SecretKey});
    if (key->kind == FileKind::SecretKey)
      checkStrength(program(), key->name);
    Encryption encryption(program(), splitList(ports), open(rows, "rows"), RowFormat::Csv);
    Result bytes;
    RecordWriter file(bytes.sink(), encryption.start(*key->engine.keys, key->name.fingerprint));
    encryption.write(*key->engine.keys, file);
    *ciphertext = bytes.release();
  });
}

/// Ends every ticket, so that one which is no longer kept is not taken for a damaged file.
static constexpr std::string_view kTicketMark = "ringsmith ticket";

static std::string_view viewTicket(ringsmith_bytes ticket) {
  return {reinterpret_cast<const char *>(view(ticket, "ticket").data()), ticket.size};
}

static auto findKept(rs_circuit_key &key, ringsmith_bytes ticket, const std::string &name) {
  const auto kept = key.kept.find(viewTicket(ticket));
  if (kept == key.kept.end())
    throw Error(Status::BadInput, name +
                                      ": this key keeps no such ciphertext; a ticket serves only "
                                      "the loaded key that gave it, until it is released");
  return kept;
}

int rs_circuit_keep(rs_circuit_key *key, ringsmith_bytes ciphertext, ringsmith_bytes *ticket) {
  return guard([&] {
    requirePointer(ticket, "ticket");
    const auto turn = useKey(key, {FileKind::EvalKey});
    RecordReader file(open(ciphertext, "the ciphertext"));
    if (viewTicket(ciphertext).ends_with(kTicketMark))
      file.fail("this is a ticket, and not the file that it stands for");
    checkFits(program(), file, FileKind::Ciphertext);
    checkSameKey(file, key->name);
    KeptFile kept(*key->engine.evaluation, file);
    // A ticket begins as its file does, so that its holder can tell its ports and rows.
    Result bytes;
    const RecordWriter head(bytes.sink(), file.header());
    const PublicSeed name = PublicSeed::fresh();
    bytes.append(std::as_bytes(std::span(&name, 1)));
    bytes.appendText(kTicketMark);
    *ticket = bytes.release();
    key->kept.emplace(viewTicket(*ticket), std::move(kept));
  });
}

int rs_circuit_release(rs_circuit_key *key, ringsmith_bytes ticket) {
  return guard([&] {
    const auto turn = useKey(key, {FileKind::EvalKey});
    const auto kept = findKept(*key, ticket, "ticket");
    key->engine.device->synchronize();
    key->kept.erase(kept);
  });
}

int rs_circuit_eval(rs_circuit_key *key, const ringsmith_bytes *inputs, size_t count,
                    ringsmith_bytes public_rows, const char *rename, ringsmith_bytes *output) {
  return guard([&] {
    requirePointer(output, "output");
    const auto turn = useKey(key, {FileKind::EvalKey});
    KeptFiles kept;
    for (size_t i = 0; i < count && inputs != nullptr; ++i)
      if (inputs[i].data != nullptr && viewTicket(inputs[i]).ends_with(kTicketMark))
        kept[i] = &findKept(*key, inputs[i], "input " + std::to_string(i))->second;
    EvalInputs matched = openInputs(key->name, inputs, count, public_rows, rename, kept);
    Result bytes;
    RecordWriter file(bytes.sink(), matched.outputHeader(key->name.fingerprint));
    matched.evaluate(*key->engine.evaluation, file, EvalInputs::Process::Shared);
    *output = bytes.release();
  });
}

static int decryptAs(RowFormat format, rs_circuit_key *key, ringsmith_bytes ciphertext,
                     ringsmith_bytes *rows) {
  return guard([&] {
    requirePointer(rows, "rows");
    const auto turn = useKey(key, {FileKind::SecretKey});
    RecordReader file(open(ciphertext, "the ciphertext"));
    checkDecryptable(program(), file, key->name);
    Result text(Result::Kind::Secret);
    decryptFile(*key->engine.keys, file, format,
                [&](std::string_view lines) { text.appendText(lines); });
    *rows = text.release();
  });
}

int rs_circuit_decrypt(rs_circuit_key *key, ringsmith_bytes ciphertext, ringsmith_bytes *rows) {
  return decryptAs(RowFormat::Csv, key, ciphertext, rows);
}

int rs_circuit_decrypt_arrays(rs_circuit_key *key, ringsmith_bytes ciphertext,
                              ringsmith_bytes *arrays) {
  return decryptAs(RowFormat::Npz, key, ciphertext, arrays);
}

int rs_circuit_simulate(ringsmith_bytes rows, ringsmith_bytes *arrays) {
  return guard([&] {
    requirePointer(arrays, "arrays");
    if (program().isClient())
      throw Error(Status::BadUsage, "this library was compiled with --client, and has no circuit");
    InputFile file = open(rows, "rows");
    const Simulated results = simulate(file, {}, RowFormat::Npz, program().manifest);
    if (!results.warnings.empty())
      printNote(results.warnings.substr(0, results.warnings.size() - 1));
    Result bytes(Result::Kind::Secret);
    bytes.appendText(results.rows);
    *arrays = bytes.release();
  });
}

#include "runtime/common/files/Migration.h"

#include "runtime/common/manifest/PublicKeyBasis.h"
#include "runtime/common/params/Unsafe.h"

namespace ringsmith {
namespace {

void requireKind(const RecordReader &file, FileKind kind) {
  if (file.header().kind != kind)
    file.fail("this is " + describe(file.header().kind) + ", but " + describe(kind) + " is needed");
}

/// Whether a public key of the one is a public key of the other.
bool sharePublicKeys(const Header &first, const Header &second) {
  if (first.schemeName() != second.schemeName())
    return false;
  if (first.gates)
    return first.gates->ring == second.gates.value().ring;
  const Parameters &one = first.parameters;
  const Parameters &other = second.parameters;
  return one.ring == other.ring && one.wordBits == other.wordBits && one.plain == other.plain &&
         one.primes(publicKeyBasis(one)) == other.primes(publicKeyBasis(other));
}

void checkPair(const RecordReader &evalKey, const RecordReader &publicKey) {
  requireKind(evalKey, FileKind::EvalKey);
  if (!lacksPublicKey(evalKey))
    evalKey.fail("this key needs no migration; use it as it is");
  requireKind(publicKey, FileKind::PublicKey);
  if (publicKey.header().fingerprint != evalKey.header().fingerprint)
    publicKey.fail("it belongs to another secret key than " + evalKey.name());
  if (!sharePublicKeys(publicKey.header(), evalKey.header()))
    publicKey.fail("it has other parameters than " + evalKey.name() +
                   "; take the public.key that `keygen` wrote beside that");
}

} // namespace

bool lacksPublicKey(const RecordReader &key) {
  return key.version() == 1 && key.header().kind == FileKind::EvalKey &&
         evalKeyHasPublicKey(key.header().schemeName());
}

void mergePublicKey(RecordReader &evalKey, RecordReader &publicKey, const std::string &output) {
  checkPair(evalKey, publicKey);
  RecordWriter merged(output, evalKey.header());
  publicKey.copyRecords(merged);
  evalKey.copyRecords(merged);
  merged.commit();
}

void mergePublicKey(RecordReader &evalKey, RecordReader &publicKey, const ByteSink &output) {
  checkPair(evalKey, publicKey);
  RecordWriter merged(output, evalKey.header());
  publicKey.copyRecords(merged);
  evalKey.copyRecords(merged);
}

void recordStrength(RecordReader &secretKey, unsigned securityBits, const std::string &output) {
  requireKind(secretKey, FileKind::SecretKey);
  Header header = secretKey.header();
  if (header.promisedBits)
    secretKey.fail("this key needs no migration: it was made for " +
                   std::to_string(header.strength()) + "-bit security");
  if (securityBits > header.securityBits())
    secretKey.fail("its parameters do not have " + std::to_string(securityBits) + "-bit security");
  header.promisedBits = securityBits;
  RecordWriter marked(output, header);
  secretKey.copyRecords(marked);
  marked.commit();
}

} // namespace ringsmith

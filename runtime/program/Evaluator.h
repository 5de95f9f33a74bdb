#pragma once

#include "runtime/io/Rows.h"
#include "runtime/program/Session.h"

namespace ringsmith {

/// The arenas of a program, and its generated code at work in them.
class Evaluator {
public:
  explicit Evaluator(const Session &session);

  /// Where a ciphertext lies, in either arena: fit for `Backend::copy` alone.
  [[nodiscard]] Ciphertext at(const CiphertextPlace &place) const;
  /// The ciphertext on the device, valid until the session's staging is used again.
  [[nodiscard]] Ciphertext fetch(const CiphertextPlace &place) const;

  /// Expands the session's staged body into a digit of a relinearization key.
  void setKeyDigit(size_t key, uint32_t digit, const PublicSeed &seed) const;
  /// `rows` has the wires of the secret ports. Synchronizes.
  void encryptInputs(const Rows &rows, uint64_t batch) const;
  /// `rows` has the outputs of `Manifest::clear`. Synchronizes.
  void encodePlaintexts(const Rows &rows, uint64_t batch) const;

  /// Evaluates one batch, showing progress. May return early.
  void evaluate() const;
  /// The same, launch by launch.
  void evaluateWatching(const std::function<void()> &afterLaunch) const;
  /// Prepares for faster evaluations from now on, if the device has a way.
  void record();
  [[nodiscard]] Profile profile() const;

private:
  [[nodiscard]] Word *at(Place place) const;
  void launchAll() const;

  const Session &session;
  const Manifest &manifest;
  Backend &backend;
  Buffer arena;
  Buffer hostArena;
  std::function<void()> replay;
};

} // namespace ringsmith

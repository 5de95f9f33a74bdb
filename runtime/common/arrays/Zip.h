// Zip archives in memory. An `.npz` file is one, of `.npy` files.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ringsmith {

inline constexpr std::string_view kZipMagic = "PK\x03\x04";
/// How an archive without members begins.
inline constexpr std::string_view kEmptyZipMagic = "PK\x05\x06";

/// Failures throw Error, beginning with the archive's name.
class ZipReader {
public:
  ZipReader(std::string name, std::string bytes);

  /// Those of its members, in order.
  [[nodiscard]] const std::vector<std::string> &names() const { return memberNames; }
  /// Inflates a member, unless that would exhaust the memory, and checks its CRC.
  std::string read(size_t member);

private:
  /// What the central directory says of a member.
  struct Entry {
    uint64_t flags, method, checksum, storedSize, size, offset;
  };

  [[noreturn]] void fail(const std::string &reason) const;

  std::string shownName;
  std::string archive;
  std::vector<Entry> entries;
  std::vector<std::string> memberNames;
};

struct ZipMember {
  std::string name;
  std::string bytes;
};

/// The members are stored as they are, and have no date.
std::string formatZip(std::vector<ZipMember> members);

} // namespace ringsmith

// Zip archives in memory, by way of minizip. An `.npz` file is one, of `.npy` files.
#pragma once

#include <memory>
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
  ~ZipReader();

  /// Those of its members, in order.
  [[nodiscard]] const std::vector<std::string> &names() const { return memberNames; }
  /// Inflates a member, unless that would exhaust the memory, and checks its CRC.
  std::string read(size_t member);

private:
  struct Archive;
  [[noreturn]] void fail(const std::string &reason) const;

  std::string shownName;
  std::unique_ptr<Archive> archive;
  std::vector<std::string> memberNames;
};

struct ZipMember {
  std::string name;
  std::string bytes;
};

/// The members are stored as they are, and have no date.
std::string formatZip(std::vector<ZipMember> members);

} // namespace ringsmith

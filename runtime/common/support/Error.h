#pragma once

#include <stdexcept>
#include <string>

namespace ringsmith {

/// The exit statuses of the command-line contract.
enum class Status { Success = 0, BadInput = 1, BadUsage = 2, Resource = 3 };

/// Every failure that reaches the user. The message names the place and the cause.
class Error : public std::runtime_error {
public:
  Error(Status status, const std::string &message) : std::runtime_error(message), code(status) {}
  [[nodiscard]] Status status() const { return code; }

private:
  Status code;
};

} // namespace ringsmith

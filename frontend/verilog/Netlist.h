// The netlist that Yosys writes as JSON, which also says where each cell came from.
#pragma once

#include "frontend/verilog/Yosys.h"

#include "llvm/Support/JSON.h"

namespace ringsmith::verilog {

class Netlist {
public:
  Netlist(std::string text, Yosys &yosys, const Places &places, Token start);

  [[nodiscard]] std::vector<std::string> modules() const;
  /// Where a wire of the one module is declared.
  [[nodiscard]] Token declarationOf(llvm::StringRef wire) const;
  /// The ports of the one module, in Yosys's order.
  [[nodiscard]] std::vector<std::string> ports() const;
  /// Its gates and tables, with the ports in the order given.
  [[nodiscard]] Draft read(llvm::ArrayRef<std::string> ports) const;

private:
  class Reader;

  std::string text;
  llvm::json::Value design = nullptr;
  Yosys &yosys;
  const Places &places;
  Token start; ///< The first token of the first file, for what has no place of its own.
};

} // namespace ringsmith::verilog

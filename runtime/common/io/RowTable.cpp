#include "runtime/common/io/RowTable.h"

#include "runtime/common/arrays/ArrayTable.h"
#include "runtime/common/io/CsvTable.h"

namespace ringsmith {

std::shared_ptr<RowTable> openTable(InputFile &file, std::span<const Port> ports,
                                    const RowOptions &options) {
  if (holdsArrays(file))
    return std::make_shared<ArrayTable>(file, ports, options);
  return std::make_shared<CsvTable>(file, ports, options);
}

} // namespace ringsmith

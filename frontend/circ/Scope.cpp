#include "frontend/circ/Scope.h"

#include "frontend/Source.h"

using namespace mlir;

namespace ringsmith::circ {

Scope::Block::~Block() {
  for (; scope.order.size() > start; scope.order.pop_back())
    scope.symbols.erase(scope.order.back());
}

void Scope::declare(Location loc, StringRef name, const Symbol &symbol) {
  const auto [entry, isNew] = symbols.try_emplace(name, symbol);
  if (!isNew) {
    (emitError(loc) << "'" << name << "' is already declared").attachNote(entry->second.loc)
        << "it was declared here";
    throw ReadFailure();
  }
  order.push_back(entry->first());
}

Symbol *Scope::find(StringRef name) {
  const auto entry = symbols.find(name);
  if (entry != symbols.end())
    return &entry->second;
  return outer ? outer->find(name) : nullptr;
}

Symbol &Scope::get(Location loc, StringRef name) {
  if (Symbol *symbol = find(name))
    return *symbol;
  const unsigned tolerance = std::min<size_t>(name.size() / 3, 2);
  for (const Scope *scope = this; scope; scope = scope->outer)
    for (const StringRef other : scope->order)
      if (name.edit_distance_insensitive(other, true, tolerance + 1) <= tolerance)
        fail(loc, "'", name, "' is not declared above; did you mean '", other, "'?");
  fail(loc, "'", name, "' is not declared above");
}

} // namespace ringsmith::circ

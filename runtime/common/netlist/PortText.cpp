#include "runtime/common/netlist/PortText.h"

#include "runtime/common/netlist/NumberText.h"

namespace ringsmith {

std::string describeType(const Port &held) {
  const Port port = held.written();
  std::string text;
  for (const uint32_t extent : port.shape)
    text += "[" + std::to_string(extent) + "]";
  text += text.empty() ? "" : " of ";
  if (port.number)
    return text + describe(*port.number, port.notation);
  return text + std::to_string(port.width) + (port.width == 1 ? " bit" : " bits");
}

std::string describeForm(const Port &port) {
  if (!port.form)
    return port.number ? "a word" : "bits";
  const PortForm &form = *port.form;
  const size_t digits = form.digits().size();
  return (form.hasWord ? "a word and " : "") + std::to_string(digits) +
         (form.digitBits == 1 ? " bit" : " one-hot digit") + (digits == 1 ? "" : "s") +
         (form.digitBits == 1 || digits == 1 ? ""
                                             : " of " + std::to_string(form.digitBits) + " bits") +
         (form.base == 0 || form.value.kind == NumberType::Kind::Real
              ? ""
              : ", counted from " + form.base.get_str());
}

} // namespace ringsmith

// Numbers and formulas as JSON, exactly. File headers hold all but formulas, so those field names
// are a lasting promise.
#pragma once

#include "runtime/common/netlist/Formula.h"
#include "runtime/common/netlist/LinearMap.h"
#include "runtime/common/netlist/Netlist.h"
#include "runtime/common/netlist/NumberText.h"
#include "runtime/common/support/Error.h"

#include <array>
#include <nlohmann/json.hpp>

// NOLINTBEGIN(readability-identifier-naming): nlohmann finds these by name.

/// A string such as "-12" or "1/3".
template <>
struct nlohmann::adl_serializer<ringsmith::Number> {
  static void to_json(json &json, const ringsmith::Number &number) { json = number.get_str(); }

  static void from_json(const json &json, ringsmith::Number &number) {
    const auto parsed = ringsmith::parseExact(json.get_ref<const std::string &>());
    if (!parsed)
      throw ringsmith::Error(ringsmith::Status::BadInput, "a number is malformed");
    number = *parsed;
  }
};

namespace ringsmith {

inline constexpr std::array<std::string_view, 3> kNumberKindNames = {"int", "mod", "real"};

inline void to_json(nlohmann::json &json, const NumberType &type) {
  json = {{"kind", kNumberKindNames.at(static_cast<size_t>(type.kind))},
          {"low", type.range.low},
          {"high", type.range.high},
          {"precision", type.precision}};
}

inline void from_json(const nlohmann::json &json, NumberType &type) {
  const auto *name = std::ranges::find(kNumberKindNames, json.at("kind").get<std::string>());
  if (name == kNumberKindNames.end())
    throw Error(Status::BadInput, "a number's kind is not int, mod or real");
  type.kind = static_cast<NumberType::Kind>(name - kNumberKindNames.begin());
  json.at("low").get_to(type.range.low);
  json.at("high").get_to(type.range.high);
  json.at("precision").get_to(type.precision);
}

inline constexpr std::array<std::string_view, 5> kNotationNames = {"plain", "bits", "decimal",
                                                                   "date", "enum"};

inline void to_json(nlohmann::json &json, const Notation &notation) {
  json = {{"kind", kNotationNames.at(static_cast<size_t>(notation.kind))},
          {"digits", notation.digits},
          {"names", notation.names}};
}

inline void from_json(const nlohmann::json &json, Notation &notation) {
  const auto *name = std::ranges::find(kNotationNames, json.at("kind").get<std::string>());
  if (name == kNotationNames.end())
    throw Error(Status::BadInput, "a notation is not plain, bits, decimal, date or enum");
  notation.kind = static_cast<Notation::Kind>(name - kNotationNames.begin());
  json.at("digits").get_to(notation.digits);
  json.at("names").get_to(notation.names);
}

inline void to_json(nlohmann::json &json, const PortForm &form) {
  json = {{"value", form.value},
          {"base", Number(form.base)},
          {"digit_bits", form.digitBits},
          {"word", form.hasWord}};
}

inline void from_json(const nlohmann::json &json, PortForm &form) {
  json.at("value").get_to(form.value);
  form.base = json.at("base").get<Number>().get_num();
  json.at("digit_bits").get_to(form.digitBits);
  json.at("word").get_to(form.hasWord);
}

/// The fields of a port that only some have.
inline void writeOptionalFields(nlohmann::json &json, const Port &port) {
  if (port.number)
    json["number"] = *port.number;
  if (port.notation != Notation())
    json["notation"] = port.notation;
  if (port.form)
    json["form"] = *port.form;
}

inline void readNotationAndForm(const nlohmann::json &json, Port &port) {
  port.notation = json.value("notation", Notation());
  if (json.contains("form"))
    port.form = json.at("form").get<PortForm>();
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LinearMap, channels, area, filters, groups, taps, positions,
                                   weights, bias)

inline void to_json(nlohmann::json &json, const std::shared_ptr<const LinearMap> &map) {
  json = map ? nlohmann::json(*map) : nlohmann::json();
}

inline void from_json(const nlohmann::json &json, std::shared_ptr<const LinearMap> &map) {
  map = json.is_null() ? nullptr : std::make_shared<const LinearMap>(json.get<LinearMap>());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Formula::Node, kind, operands, coefficients, constant, function,
                                   type, map)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Formula, inputs, nodes, outputs)

} // namespace ringsmith

// NOLINTEND(readability-identifier-naming)

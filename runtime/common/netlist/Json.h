// Numbers and formulas as JSON, exactly. File headers hold the form of a NumberType, so its field
// names are a lasting promise.
#pragma once

#include "runtime/common/netlist/Formula.h"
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

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Formula::Node, kind, operands, coefficients, constant, function,
                                   type)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Formula, inputs, nodes, outputs)

} // namespace ringsmith

// NOLINTEND(readability-identifier-naming)

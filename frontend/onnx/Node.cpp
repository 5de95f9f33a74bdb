#include "frontend/onnx/Node.h"

#include "runtime/common/io/Csv.h"

#include "llvm/ADT/StringExtras.h"

#include <onnx/onnx_pb.h>

using namespace mlir;
using onnx::AttributeProto;

namespace ringsmith::onnx_import {

const Number &Import::precision() const {
  if (!options.within)
    throw Error(Status::BadUsage, "this model has results that are not exact; give their "
                                  "precision, as in --within 0.01");
  return *options.within;
}

StringRef Node::type() const { return proto.op_type(); }

int Node::inputCount() const { return proto.input_size(); }

int Node::outputCount() const { return proto.output_size(); }

bool Node::hasInput(int position) const {
  return position < proto.input_size() && !proto.input(position).empty();
}

const Tensor &Node::anyInput(int position) const {
  if (!hasInput(position))
    fail(loc, "its input ", position, " is missing");
  const Tensor &tensor = import.tensors.at(proto.input(position));
  scalars.spend(std::ssize(tensor.elements) / 8); // Reading is cheap, but not free.
  return tensor;
}

const Tensor &Node::input(int position) const {
  const Tensor &tensor = anyInput(position);
  if (tensor.type == ElementType::Text || tensor.elements.empty())
    fail(loc, "its input ", inQuotes(proto.input(position)), " holds no numbers");
  return tensor;
}

std::vector<double> Node::constantInput(int position) const {
  const Tensor &tensor = anyInput(position);
  if (!tensor.isConstant())
    fail(loc, "its input ", inQuotes(proto.input(position)), " must be a constant");
  std::vector<double> values;
  llvm::transform(tensor.elements, std::back_inserter(values), std::mem_fn(&Scalar::constant));
  return values;
}

bool Node::needsOutput(int position) const {
  return position < proto.output_size() && import.needed.contains(proto.output(position));
}

const AttributeProto *Node::find(StringRef attribute) const {
  const auto found = llvm::find_if(
      proto.attribute(), [&](const AttributeProto &each) { return each.name() == attribute; });
  return found == proto.attribute().end() ? nullptr : &*found;
}

const AttributeProto *Node::find(StringRef attribute, int kind) const {
  const AttributeProto *found = find(attribute);
  if (found != nullptr && found->type() != kind)
    fail(loc, "its attribute '", attribute, "' must have the type ",
         AttributeProto::AttributeType_Name(static_cast<AttributeProto::AttributeType>(kind)));
  return found;
}

int64_t Node::integer(StringRef attribute, std::optional<int64_t> otherwise) const {
  const AttributeProto *found = find(attribute, AttributeProto::INT);
  if (found == nullptr && !otherwise)
    fail(loc, "its attribute '", attribute, "' is missing");
  return found != nullptr ? found->i() : *otherwise;
}

double Node::real(StringRef attribute, double otherwise) const {
  const AttributeProto *found = find(attribute, AttributeProto::FLOAT);
  return found != nullptr ? found->f() : otherwise;
}

StringRef Node::choice(StringRef attribute, ArrayRef<StringRef> choices) const {
  const AttributeProto *found = find(attribute, AttributeProto::STRING);
  if (found != nullptr && !llvm::is_contained(choices, found->s()))
    fail(loc, "its ", attribute, " ", inQuotes(found->s()),
         " is not supported; these are: ", llvm::join(choices, ", "));
  return found != nullptr ? StringRef(found->s()) : choices.front();
}

Shape Node::integers(StringRef attribute) const {
  const AttributeProto *found = find(attribute, AttributeProto::INTS);
  return found != nullptr ? Shape(found->ints().begin(), found->ints().end()) : Shape();
}

std::vector<double> Node::reals(StringRef attribute) const {
  std::vector<double> values;
  if (const AttributeProto *found = find(attribute, AttributeProto::FLOATS))
    values.assign(found->floats().begin(), found->floats().end());
  else if (const std::string other = attribute.str() + "_as_tensor"; has(other))
    llvm::transform(tensor(other).elements, std::back_inserter(values),
                    std::mem_fn(&Scalar::constant));
  return values;
}

std::vector<std::string> Node::texts(StringRef attribute) const {
  const AttributeProto *found = find(attribute, AttributeProto::STRINGS);
  if (found == nullptr)
    return {};
  return {found->strings().begin(), found->strings().end()};
}

Tensor Node::tensor(StringRef attribute) const {
  const AttributeProto *found = find(attribute, AttributeProto::TENSOR);
  if (found == nullptr)
    fail(loc, "its attribute '", attribute, "' is missing");
  return import.constants.read(loc, found->t());
}

double Node::real(StringRef attribute, int position, double otherwise) const {
  if (!hasInput(position))
    return real(attribute, otherwise);
  const std::vector<double> values = constantInput(position);
  if (values.size() != 1)
    fail(loc, "its input ", inQuotes(proto.input(position)), " must be one number");
  return values.front();
}

Shape Node::integers(StringRef attribute, int position) const {
  if (!hasInput(position))
    return integers(attribute);
  if (anyInput(position).type != ElementType::Integer)
    fail(loc, "its input ", inQuotes(proto.input(position)), " must hold integers");
  // A slice to the end is written with the greatest integer. Nothing that large is a real index.
  constexpr double kFar = 0x1p40;
  return llvm::map_to_vector(constantInput(position), [&](double value) {
    return static_cast<int64_t>(std::fmin(std::fmax(value, -kFar), kFar));
  });
}

Shape Node::axes(ArrayRef<int64_t> given, int64_t rank) const {
  Shape result;
  for (const int64_t axis : given) {
    if (axis < -rank || axis >= rank)
      fail(loc, "there is no axis ", axis, " among ", rank);
    if (llvm::is_contained(result, (axis + rank) % rank))
      fail(loc, "it names the axis ", axis, " twice");
    result.push_back((axis + rank) % rank);
  }
  return result;
}

Shape Node::axesOf(const Tensor &tensor, ArrayRef<int64_t> given) const {
  Shape result = axes(given, tensor.rank());
  requireRowsApart(tensor, !llvm::is_contained(result, 0));
  return result;
}

Shape Node::batchShape(const Tensor &tensor) const {
  Shape shape = tensor.shape;
  if (!import.isSingleRow && !tensor.isConstant())
    shape.front() = import.batch;
  return shape;
}

void Node::requireRowsApart(const Tensor &tensor, bool areApart) const {
  if (!areApart && !import.isSingleRow && !tensor.isConstant())
    fail(loc, "this moves or mixes the rows, which are the first axis; each row is evaluated "
              "alone, so export the model for a batch of 1 if that is meant");
}

Tensor Node::stretch(const Tensor &tensor, const Shape &shape) const {
  requireRowsApart(tensor, tensor.shape.size() == shape.size());
  return tensor.gather(shape, broadcastPositions(tensor.shape, shape));
}

} // namespace ringsmith::onnx_import

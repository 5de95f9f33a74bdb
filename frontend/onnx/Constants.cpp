#include "frontend/onnx/Constants.h"

#include "runtime/common/io/Csv.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/Support/SourceMgr.h"

#include <onnx/onnx_pb.h>

#include <cstring>

using namespace mlir;
using onnx::TensorProto;

namespace ringsmith::onnx_import {
namespace {

struct Encoding {
  ElementType type;
  size_t bytes;
  bool isSigned = false;
};

Encoding findEncoding(Location loc, int64_t dataType) {
  using enum ElementType;
  static const std::map<int64_t, Encoding> kEncodings{
      {TensorProto::FLOAT16, {Half, 2}},        {TensorProto::FLOAT, {Float, 4}},
      {TensorProto::DOUBLE, {Double, 8}},       {TensorProto::BOOL, {Bool, 1}},
      {TensorProto::INT8, {Integer, 1, true}},  {TensorProto::UINT8, {Integer, 1}},
      {TensorProto::INT16, {Integer, 2, true}}, {TensorProto::UINT16, {Integer, 2}},
      {TensorProto::INT32, {Integer, 4, true}}, {TensorProto::UINT32, {Integer, 4}},
      {TensorProto::INT64, {Integer, 8, true}}, {TensorProto::UINT64, {Integer, 8}},
      {TensorProto::STRING, {Text, 0}}};
  const auto found = kEncodings.find(dataType);
  if (found == kEncodings.end())
    fail(loc, "the element type ", dataType,
         " is not supported; float16, float, double, bool, string and the integers of 8 to 64 "
         "bits are");
  return found->second;
}

double decode(uint64_t bits, const Encoding &encoding) {
  if (encoding.type == ElementType::Half)
    return APFloat(APFloat::IEEEhalf(), APInt(16, bits & 0xffff)).convertToDouble();
  if (encoding.type == ElementType::Float)
    return llvm::bit_cast<float>(static_cast<uint32_t>(bits));
  if (encoding.type == ElementType::Double)
    return llvm::bit_cast<double>(bits);
  return encoding.isSigned ? static_cast<double>(llvm::SignExtend64(bits, 8 * encoding.bytes))
                           : roundTo(encoding.type, static_cast<double>(bits));
}

/// The elements of a tensor that lists them in the field of their type.
std::vector<Scalar> readListed(const TensorProto &proto, const Encoding &encoding) {
  std::vector<Scalar> elements;
  for (const float value : proto.float_data())
    elements.push_back({value});
  for (const double value : proto.double_data())
    elements.push_back({value});
  for (const int32_t value : proto.int32_data())
    elements.push_back({decode(value, encoding)});
  for (const int64_t value : proto.int64_data())
    elements.push_back({decode(value, encoding)});
  for (const uint64_t value : proto.uint64_data())
    elements.push_back({decode(value, encoding)});
  if (llvm::any_of(elements, [&](const Scalar &element) {
        return !isFloating(encoding.type) &&
               roundTo(encoding.type, element.constant) != element.constant;
      }))
    elements.clear(); // They are in the wrong field.
  return elements;
}

} // namespace

ElementType toElementType(Location loc, int64_t dataType) {
  return findEncoding(loc, dataType).type;
}

Tensor makeTexts(std::vector<std::string> texts) {
  Tensor tensor{{std::ssize(texts)}, ElementType::Text};
  for (size_t position = 0; position < texts.size(); ++position)
    tensor.elements.push_back({static_cast<double>(position)});
  tensor.names = std::make_shared<const std::vector<std::string>>(std::move(texts));
  return tensor;
}

Tensor ConstantReader::read(Location loc, const TensorProto &proto) {
  const Encoding encoding = findEncoding(loc, proto.data_type());
  const Shape shape(proto.dims().begin(), proto.dims().end());
  const size_t count = countElements(loc, shape);
  const bool isExternal = proto.data_location() == TensorProto::EXTERNAL;
  Tensor tensor{{}, encoding.type};
  if (encoding.type == ElementType::Text) {
    tensor = makeTexts({proto.string_data().begin(), proto.string_data().end()});
  } else if (isExternal || proto.has_raw_data()) {
    const StringRef raw =
        isExternal ? findExternal(loc, proto, count * encoding.bytes) : proto.raw_data();
    if (raw.size() != count * encoding.bytes)
      fail(loc, "the tensor ", inQuotes(proto.name()), " has ", raw.size(),
           " bytes, but its shape ", spell(shape), " takes ", count * encoding.bytes);
    for (size_t offset = 0; offset < raw.size(); offset += encoding.bytes) {
      uint64_t bits = 0;
      std::memcpy(&bits, raw.data() + offset, encoding.bytes);
      tensor.elements.push_back({decode(bits, encoding)});
    }
  } else {
    tensor.elements = readListed(proto, encoding);
  }
  if (tensor.elements.size() != count)
    fail(loc, "the tensor ", inQuotes(proto.name()), " has ", tensor.elements.size(),
         " elements of its type, but its shape ", spell(shape), " takes ", count);
  tensor.shape = shape;
  return tensor;
}

StringRef ConstantReader::findExternal(Location loc, const TensorProto &proto, size_t bytes) {
  std::map<std::string, std::string> entries{{"offset", "0"}, {"length", std::to_string(bytes)}};
  for (const onnx::StringStringEntryProto &entry : proto.external_data())
    entries[entry.key()] = entry.value();
  const StringRef file = load(loc, entries["location"]);
  size_t offset = 0;
  size_t length = 0;
  if (StringRef(entries["offset"]).getAsInteger(10, offset) ||
      StringRef(entries["length"]).getAsInteger(10, length) || offset > file.size() ||
      length > file.size() - offset)
    fail(loc, "the tensor ", inQuotes(proto.name()), " does not lie within the ", file.size(),
         " bytes of ", inQuotes(entries["location"]));
  return file.substr(offset, length);
}

StringRef ConstantReader::load(Location loc, const std::string &location) {
  namespace fs = std::filesystem;
  const auto refuse = [&](const std::string &reason) {
    fail(loc, "cannot read the external data ", inQuotes(location), ": ", reason);
  };
  std::error_code error;
  if (!fs::is_regular_file(model.name.str(), error))
    refuse("a model that is not a file has no folder");
  const fs::path given = fs::path(model.name.str()).parent_path();
  const fs::path folder = fs::canonical(given / ".", error);
  // Links are followed first, so that none leads out.
  const fs::path path = fs::weakly_canonical(folder / location, error);
  if (error || fs::path(location).is_absolute() ||
      std::ranges::mismatch(folder, path).in1 != folder.end())
    refuse("it must be in the model's own folder");
  if (const auto known = files.find(path); known != files.end())
    return known->second;
  if (!fs::is_regular_file(path, error))
    refuse(error ? error.message() : "it is not a plain file");
  auto buffer = llvm::MemoryBuffer::getFile((given / location).string(), /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
  if (!buffer)
    refuse(buffer.getError().message());
  const StringRef bytes = (*buffer)->getBuffer();
  sources.AddNewSourceBuffer(std::move(*buffer), llvm::SMLoc());
  return files[path] = bytes;
}

} // namespace ringsmith::onnx_import

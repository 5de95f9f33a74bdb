include "dialects/Circuit/CircuitBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

// Gates

def Circuit_ConstantOp
    : Circuit_Op<"constant", [Pure, ConstantLike, AllTypesMatch<["value", "result"]>]> {
  let summary = "A constant bit vector or compile-time integer";
  let arguments = (ins Circuit_IntegerAttr:$value);
  let results = (outs AnyTypeOf<[Circuit_Bits, Index]>:$result);
  let builders = [OpBuilder<(ins "bool":$bit), [{
    build($_builder, $_state, $_builder.getIntegerAttr($_builder.getI1Type(), bit ? 1 : 0));
  }]>];
  let assemblyFormat = "attr-dict $value";
  let extraClassDeclaration = [{
    bool isOne() { return getValueAttr().getValue().isOne(); }
  }];
  let hasFolder = 1;
}

class Circuit_GateOp<string mnemonic>
    : Circuit_Op<mnemonic, [Pure, Commutative, SameOperandsAndResultType]> {
  let arguments = (ins Circuit_Wires:$lhs, Circuit_Wires:$rhs);
  let results = (outs Circuit_Wires:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($result)";
  let hasFolder = 1;
}

def Circuit_XorOp : Circuit_GateOp<"xor"> {
  let summary = "Exclusive or of each wire; an addition under encryption";
}
def Circuit_AndOp : Circuit_GateOp<"and"> {
  let summary = "Conjunction of each wire; a product under encryption";
}
def Circuit_OrOp : Circuit_GateOp<"or"> {
  let summary = "Disjunction of each wire; costs as much as `and`";
}

def Circuit_NotOp : Circuit_Op<"not", [Pure, SameOperandsAndResultType]> {
  let summary = "Complement of each wire; free under encryption";
  let arguments = (ins Circuit_Wires:$input);
  let results = (outs Circuit_Wires:$result);
  let assemblyFormat = "$input attr-dict `:` type($result)";
  let hasFolder = 1;
}

def Circuit_WordOp : Circuit_Op<"word", [Pure, AllTypesMatch<["lhs", "rhs"]>]> {
  let summary = "Arithmetic on two bit vectors, which wraps, or their comparison, which is a bit";
  let description = [{
    With `signed`, a comparison or a division reads them in two's complement, and a quotient is
    rounded towards 0. By 0, the quotient is all ones and the remainder is `lhs`.
  }];
  let arguments = (ins Circuit_WordKind:$kind, Circuit_Bits:$lhs, Circuit_Bits:$rhs,
                       UnitAttr:$isSigned);
  let results = (outs Circuit_Bits:$result);
  let assemblyFormat = [{
    $kind (`signed` $isSigned^)? $lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)
  }];
  let extraClassDeclaration = [{
    static bool compares(WordKind kind) { return kind >= WordKind::Equal; }
    static bool divides(WordKind kind) { return kind == WordKind::Div || kind == WordKind::Rem; }
    /// The widest operands, which keep one operation within a few million gates.
    static int64_t mostBits(WordKind kind) {
      return divides(kind) ? 1 << 8 : kind == WordKind::Mul ? 1 << 10 : 1 << 16;
    }
  }];
  let hasVerifier = 1;
}

def Circuit_LookupOp : Circuit_Op<"lookup", [Pure]> {
  let summary = "The entry of a constant table that a bit vector selects";
  let description = "An input of n bits needs a table of 2^n entries of the result's type.";
  let arguments = (ins Circuit_Bits:$input, AnyIntElementsAttr:$table);
  let results = (outs Circuit_Bits:$result);
  let assemblyFormat = "$input attr-dict `:` type($input) `->` type($result) `in` $table";
  let hasFolder = 1;
  let hasVerifier = 1;
}

// Numbers. An operand is an integer, or of the kind of the result. Those down to `is_row` make up
// the flat form.

class Circuit_NumberOp<string mnemonic> : Circuit_Op<mnemonic, [Pure]> {
  let results = (outs Circuit_ScalarType:$result);
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
  let hasVerifier = 1;
}

def Circuit_SumOp : Circuit_NumberOp<"sum"> {
  let summary = "A constant, plus each operand times its coefficient";
  let arguments = (ins Variadic<Circuit_ScalarType>:$terms, StrArrayAttr:$coefficients,
                       StrAttr:$constant);
  let assemblyFormat = [{
    $terms `by` $coefficients `plus` $constant attr-dict `:` functional-type($terms, $result)
  }];
}

def Circuit_ProductOp : Circuit_NumberOp<"product"> {
  let summary = "The product of two numbers";
  let arguments = (ins Circuit_ScalarType:$lhs, Circuit_ScalarType:$rhs);
}

def Circuit_FunctionOp : Circuit_NumberOp<"function"> {
  let summary = "A function of reals or of integers, or the reciprocal of a constant residue";
  let description = "runtime/common/netlist/Formula.h gives the operands and the parameters of each kind.";
  let arguments = (ins Circuit_FunctionKind:$kind, Variadic<Circuit_ScalarType>:$inputs,
                       OptionalAttr<StrArrayAttr>:$parameters);
  let builders = [OpBuilder<(ins "::mlir::Type":$type, "FunctionKind":$kind, "::mlir::Value":$input), [{
    build($_builder, $_state, type, kind, ::mlir::ValueRange(input), ::mlir::ArrayAttr());
  }]>];
  let assemblyFormat = "$kind $inputs attr-dict `:` functional-type($inputs, $result)";
}

def Circuit_RowSumOp : Circuit_NumberOp<"row_sum"> {
  let summary = "The sum of a number over all rows";
  let arguments = (ins Circuit_ScalarType:$input);
}

def Circuit_RowMeanOp : Circuit_NumberOp<"row_mean"> {
  let summary = "The mean of a number over all rows, which is real";
  let arguments = (ins Circuit_ScalarType:$input);
}

def Circuit_BatchSumOp : Circuit_NumberOp<"batch_sum"> {
  let summary = "The sum of a real over the slots of one batch, which only the check of ranges needs";
  let description = "Of tensors it may take several, and adds up all their elements.";
  let arguments = (ins Variadic<Circuit_ScalarType>:$inputs);
}

def Circuit_LinearOp : Circuit_NumberOp<"linear"> {
  let summary = "A tensor of reals: a matrix or a convolution of one other, or of single numbers";
  let description = [{
    A tensor is one value, with the type and the range of its elements. `sum`, `product` and `function`
    work on each of those. runtime/common/netlist/LinearMap.h has the meaning of the attributes.
  }];
  let arguments = (ins Variadic<Circuit_ScalarType>:$inputs, I32Attr:$channels, I32Attr:$area,
                       I32Attr:$filters, I32Attr:$groups, I32Attr:$taps, DenseI32ArrayAttr:$positions,
                       DenseF64ArrayAttr:$weights, DenseF64ArrayAttr:$bias);
}

def Circuit_ElementOp : Circuit_NumberOp<"element"> {
  let summary = "One element of a tensor";
  let arguments = (ins Circuit_ScalarType:$tensor, ConfinedAttr<I32Attr, [IntNonNegative]>:$position);
}

def Circuit_RowMaxOp : Circuit_NumberOp<"row_max"> {
  let summary = "The greatest of an integer in any row";
  let arguments = (ins Circuit_ScalarType:$input);
}

def Circuit_RowArgMaxOp : Circuit_NumberOp<"row_argmax"> {
  let summary = "The first row that has the greatest of an integer, counting from 0";
  let arguments = (ins Circuit_ScalarType:$input);
}

def Circuit_RowShiftOp : Circuit_NumberOp<"row_shift"> {
  let summary = "An integer in the slot that is `steps` further on. All rows must fit one batch.";
  let arguments = (ins Circuit_ScalarType:$input, ConfinedAttr<I32Attr, [IntPositive]>:$steps);
}

def Circuit_RowFirstOp : Circuit_NumberOp<"row_first"> {
  let summary = "An integer in the first row";
  let arguments = (ins Circuit_ScalarType:$input);
}

class Circuit_RowFactOp<string mnemonic> : Circuit_NumberOp<mnemonic> {
  let assemblyFormat = "attr-dict `:` qualified(type($result))";
  let hasVerifier = 0;
}

def Circuit_RowCountOp : Circuit_RowFactOp<"row_count"> {
  let summary = "The number of rows";
}

def Circuit_IsRowOp : Circuit_RowFactOp<"is_row"> {
  let summary = "1, but 0 in a slot that carries no row";
}

def Circuit_PowerOp : Circuit_NumberOp<"power"> {
  let summary = "A number to the power of a compile-time integer, by products of least depth";
  let arguments = (ins Circuit_ScalarType:$base, Index:$exponent);
}

def Circuit_WeightsOp : Circuit_Op<"weights", [Pure]> {
  let summary = "An array of constant numbers, listed row by row";
  let arguments = (ins StrArrayAttr:$values);
  let results = (outs Circuit_Numbers:$result);
  let assemblyFormat = "$values attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Circuit_MatMulOp : Circuit_Op<"matmul", [Pure]> {
  let summary = "The product of vectors or matrices of numbers: a linear map, if one is weights";
  let arguments = (ins Circuit_Numbers:$lhs, Circuit_Numbers:$rhs);
  let results = (outs Circuit_Numbers:$result);
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
  let extraClassDeclaration = [{
    /// Nothing unless each is a vector or a matrix, and their inner sizes agree.
    static std::optional<::mlir::Type> resultType(::mlir::Type lhs, ::mlir::Type rhs,
                                                  ScalarType scalar);
  }];
  let hasVerifier = 1;
}

def Circuit_ConvertOp : Circuit_Op<"convert", [Pure]> {
  let summary = "Numbers or compile-time integers as numbers of another type";
  let description = "If that type has a range, the analysis must prove that they lie within it.";
  let arguments = (ins Circuit_Value:$input);
  let results = (outs Circuit_Numbers:$result);
  let assemblyFormat = "$input attr-dict `:` type($input) `->` type($result)";
  let hasVerifier = 1;
}

def Circuit_PickOp : Circuit_Op<"pick", [Pure]> {
  let summary = "The element of an array of numbers at a position that is itself a number";
  let description = "The analysis must prove that the position is in range.";
  let arguments = (ins Circuit_ArrayType:$source, Circuit_ScalarType:$position);
  let results = (outs Circuit_Numbers:$result);
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
  let hasVerifier = 1;
}

def Circuit_ToNumberOp : Circuit_Op<"to_number", [Pure]> {
  let summary = "The integer of each bit vector. With `signed`, it is in two's complement.";
  let arguments = (ins Circuit_Wires:$input, UnitAttr:$isSigned);
  let results = (outs Circuit_Numbers:$result);
  let assemblyFormat = "(`signed` $isSigned^)? $input attr-dict `:` type($input) `->` type($result)";
  let hasVerifier = 1;
}

def Circuit_ToBitsOp : Circuit_Op<"to_bits", [Pure]> {
  let summary = "Each integer as a bit vector, which the analysis must prove that it fits";
  let arguments = (ins Circuit_Numbers:$input);
  let results = (outs Circuit_Wires:$result);
  let assemblyFormat = "$input attr-dict `:` type($input) `->` type($result)";
  let hasVerifier = 1;
}

// Wiring, which costs nothing. The items of a sequence are the bits of a vector, from the lowest
// up, or the elements of an array. Left and right are as on paper, where a vector starts with its
// highest bit and an array with element 0.

def Circuit_ArrayOp : Circuit_Op<"array", [Pure]> {
  let summary = "An array of the operands";
  let arguments = (ins Variadic<Circuit_Value>:$elements);
  let results = (outs Circuit_ArrayType:$result);
  let assemblyFormat = [{
    $elements attr-dict `:` custom<ArrayOf>(ref($elements), type($elements), type($result))
  }];
  let hasVerifier = 1;
}

def Circuit_ConcatOp : Circuit_Op<"concat", [Pure]> {
  let summary = "Bit vectors or arrays joined from left to right";
  let arguments = (ins Variadic<Circuit_Signals>:$parts);
  let results = (outs Circuit_Signals:$result);
  let assemblyFormat = "$parts attr-dict `:` functional-type($parts, $result)";
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Circuit_ExtractOp : Circuit_Op<"extract", [Pure]> {
  let summary = "One item of a sequence, or a run of items, from `offset` on";
  let arguments = (ins Circuit_Sequence:$source, Index:$offset);
  let results = (outs Circuit_Value:$result);
  let assemblyFormat = "$source `[` $offset `]` attr-dict `:` type($source) `->` type($result)";
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Circuit_InsertOp : Circuit_Op<"insert", [Pure, AllTypesMatch<["source", "result"]>]> {
  let summary = "A sequence with one item, or a run of items, replaced from `offset` on";
  let arguments = (ins Circuit_Signals:$part, Circuit_Signals:$source, Index:$offset);
  let results = (outs Circuit_Signals:$result);
  let assemblyFormat = [{
    $part `into` $source `[` $offset `]` attr-dict `:` type($part) `into` type($source)
  }];
  let hasVerifier = 1;
}

def Circuit_ShiftOp : Circuit_Op<"shift", [Pure, AllTypesMatch<["input", "result"]>]> {
  let summary = "A sequence shifted, with zeros filling in, or rotated by a number of items";
  let arguments = (ins Circuit_ShiftKind:$kind, Circuit_Wires:$input, Index:$amount);
  let results = (outs Circuit_Wires:$result);
  let assemblyFormat = "$kind $input `by` $amount attr-dict `:` type($input)";
  let hasFolder = 1;
}

def Circuit_CastOp : Circuit_Op<"cast", [Pure]> {
  let summary = "The same wires, read from left to right, grouped as another type";
  let arguments = (ins Circuit_Wires:$input);
  let results = (outs Circuit_Wires:$result);
  let assemblyFormat = "$input attr-dict `:` type($input) `->` type($result)";
  let hasFolder = 1;
  let hasVerifier = 1;
}

// What is resolved at compile time

def Circuit_IndexOp : Circuit_Op<"index", [Pure]> {
  let summary = "Arithmetic on compile-time integers";
  let description = [{
    Division rounds down, and a comparison gives 0 or 1. A result that is undefined or needs more
    than 64 bits does not fold, and is an error when loops are unrolled.
  }];
  let arguments = (ins Circuit_IndexKind:$kind, Index:$lhs, Index:$rhs);
  let results = (outs Index:$result);
  let assemblyFormat = "$kind $lhs `,` $rhs attr-dict";
  let hasFolder = 1;
}

def Circuit_FromIndexOp : Circuit_Op<"from_index", [Pure]> {
  let summary = "A compile-time integer as a bit vector, which it must fit";
  let arguments = (ins Index:$input);
  let results = (outs Circuit_Bits:$result);
  let assemblyFormat = "$input attr-dict `:` type($result)";
  let hasFolder = 1;
}

def Circuit_ForOp
    : Circuit_Op<"for", [RecursiveMemoryEffects, SingleBlockImplicitTerminator<"YieldOp">]> {
  let summary = "A loop from `lower` up to, but not including, `upper`";
  let description = [{
    The body takes the counter and the carried values, which start as `initial`, and yields their
    next values. The results are the last of them.
  }];
  let arguments = (ins Index:$lower, Index:$upper, Variadic<Circuit_Value>:$initial);
  let results = (outs Variadic<Circuit_Value>:$results);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    $lower `to` $upper `(` $initial `)` attr-dict `:` functional-type($initial, $results) $region
  }];
  let hasRegionVerifier = 1;
}

def Circuit_GenerateOp
    : Circuit_Op<"generate", [RecursiveMemoryEffects, SingleBlockImplicitTerminator<"YieldOp">]> {
  let summary = "An array whose elements the body yields, given their positions";
  let results = (outs Circuit_ArrayType:$result);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = "`:` qualified(type($result)) $region attr-dict";
  let hasRegionVerifier = 1;
}

def Circuit_IfOp : Circuit_Op<"if", [RecursiveMemoryEffects, NoRegionArguments,
                                     SingleBlockImplicitTerminator<"YieldOp">]> {
  let summary = "What the first region yields if a compile-time integer is not 0, else the second";
  let arguments = (ins Index:$condition);
  let results = (outs Variadic<Circuit_Value>:$results);
  let regions = (region SizedRegion<1>:$thenRegion, SizedRegion<1>:$elseRegion);
  let assemblyFormat = [{
    $condition (`->` type($results)^)? $thenRegion `else` $elseRegion attr-dict
  }];
  let hasRegionVerifier = 1;
}

def Circuit_YieldOp
    : Circuit_Op<"yield", [Pure, Terminator, ParentOneOf<["ForOp", "GenerateOp", "IfOp"]>]> {
  let summary = "Ends the body of a loop or a branch";
  let arguments = (ins Variadic<Circuit_Value>:$values);
  let builders = [OpBuilder<(ins), [{ /* No operands. */ }]>];
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

// Translates the intrinsics for textures, matrices and 8-bit floats. They have
// hundreds of variants, whose names spell out what they do.

#include "Execute/Operations/Lanewise.h"
#include "Execute/Operations/Operations.h"
#include "Lowering.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace wavelift::sim {

static bool isZero(const Value *V) {
  return isa<Constant>(V) && cast<Constant>(V)->isNullValue();
}

/// Only a texture's first level exists, so levels and gradients are left out.
Lowering::Lowered Lowering::lowerImage(const IntrinsicInst &I) {
  SmallVector<StringRef> Name;
  Regex Pattern(
      R"(^llvm\.amdgcn\.(image|struct\.buffer)\.(sample|load|store)(\.lz|\.l|\.d|\.mip)?\.(format|([123])d(array)?)\.(v[234])?[fi]32)");
  if (!Pattern.match(I.getCalledFunction()->getName(), &Name))
    return std::nullopt;
  bool IsBuffer = Name[4] == "format", Stores = Name[2] == "store";
  ImageAccess How{.Channels = 15,
                  .Dimensions = 1,
                  .Layered = !Name[6].empty(),
                  .Samples = Name[2] == "sample"};
  unsigned Descriptor = Stores, FirstCoordinate = Stores + 1;
  if (!IsBuffer) {
    How.Dimensions = Name[5][0] - '0';
    How.Channels = cast<ConstantInt>(I.getArgOperand(Stores))->getZExtValue();
    FirstCoordinate += Name[3] == ".d" ? 2 * How.Dimensions : 0;
    Descriptor = FirstCoordinate + How.Dimensions + How.Layered +
                 (Name[3] == ".l" || Name[3] == ".mip");
  }
  Regs In(ArrayRef(valueOf(I.getArgOperand(Descriptor))).take_front(2));
  for (const Use &Each : ArrayRef(I.arg_begin() + FirstCoordinate,
                                  How.Dimensions + How.Layered)) {
    // The optimiser narrows coordinates that fit in 16 bits.
    Reg Coordinate = valueOf(Each).front();
    In.push_back(Each->getType()->isHalfTy()
                     ? convertFloat(Coordinate, Each->getType(),
                                    Type::getFloatTy(F.getContext()))
                     : Coordinate);
  }
  if (Stores)
    In.append(valueOf(I.getArgOperand(0)));
  return emitWhole(ops::accessImage, In, std::bit_cast<uint64_t>(How));
}

/// The elements of a matrix operand as doubles, which hold all of them exactly.
Regs Lowering::widenElements(const Value *Operand, Type *Element,
                             bool IsSigned) {
  unsigned Bits = Element->getScalarSizeInBits();
  SmallVector<unsigned> Widths(
      Layout.getTypeSizeInBits(Operand->getType()) / Bits, Bits);
  Regs Parts = repack(valueOf(Operand), widthsOf(Operand->getType()), Widths);
  for (Reg &Part : Parts) {
    if (Element->isIntegerTy())
      Part = emit(scalarOp([](Signed A) { return double(A.Value); }), Part, 64,
                  IsSigned ? Bits : 64);
    else if (!Element->isDoubleTy())
      Part = convertFloat(Part, Element, Type::getDoubleTy(F.getContext()));
  }
  return Parts;
}

static Type *elementNamed(StringRef Name, LLVMContext &Context) {
  return StringSwitch<Type *>(Name)
      .Case("f64", Type::getDoubleTy(Context))
      .Case("f32", Type::getFloatTy(Context))
      .Case("f16", Type::getHalfTy(Context))
      .Case("bf16", Type::getBFloatTy(Context))
      .Default(Type::getInt8Ty(Context));
}

/// Supports one product for each wavefront or 4x4 ones, into 32- or 64-bit
/// accumulators.
Lowering::Lowered Lowering::lowerMatrix(const IntrinsicInst &I) {
  SmallVector<StringRef> Name;
  Regex Pattern(
      R"(^llvm\.amdgcn\.(mfma|wmma)\.(f32|f64|i32)\.(4|16|32)x(4|16|32)x([0-9]+)\.?(f64|f32|f16|bf16|i8|iu8)(\.|$))");
  if (!Pattern.match(I.getCalledFunction()->getName(), &Name))
    return std::nullopt;
  MatrixShape Shape{.Borrowers = 1};
  if (Name[3].getAsInteger(10, Shape.Side) ||
      Name[5].getAsInteger(10, Shape.Depth))
    return std::nullopt;
  bool IsSmall = Shape.Side == 4 && Name[2] != "f64";
  Shape.Groups = IsSmall ? 1 : Owner.Gpu.WaveSize / Shape.Side;
  if (Name[1] == "mfma")
    Shape.RowsTogether = Name[2] == "f64" ? 1 : 4;
  else
    Shape.RowsTogether = Owner.Gpu.Major == 11 ? 1 : 8;

  // Each of two mixed integer operands comes after a flag for its sign. What
  // follows C asks for broadcasts or for clamping.
  unsigned Step = Name[6] == "iu8" ? 2 : 1;
  Type *Sum = I.getType()->getScalarType();
  if (IsSmall) {
    auto Number = [&](unsigned At) {
      return cast<ConstantInt>(I.getArgOperand(At))->getZExtValue();
    };
    Shape.Borrowers = 1U << std::min<uint64_t>(Number(3), 4);
    Shape.Lender = Number(4) % Shape.Borrowers;
  }
  if (widthsOf(I.getType()).size() * Shape.Groups != Shape.Side ||
      I.getArgOperand(2 * Step)->getType() != I.getType() ||
      !all_of(drop_begin(I.args(), IsSmall ? 5 : 2 * Step + 1), isZero))
    return std::nullopt;
  Regs In;
  for (unsigned Operand : {Step - 1, 2 * Step - 1})
    In.append(widenElements(
        I.getArgOperand(Operand), elementNamed(Name[6], F.getContext()),
        Step == 1 || !isZero(I.getArgOperand(Operand - 1))));
  // Its 16-bit instructions take subnormal numbers for zero.
  if (Owner.Gpu.Name == "gfx90a" && Name[6].ends_with("16"))
    for (Reg &Each : In)
      Each = emit(Name[6] == "f16" ? scalarOp([](double A) {
                    return std::abs(A) < 0x1p-14 ? 0 : A;
                  })
                                   : scalarOp([](double A) {
                                       return std::abs(A) < 0x1p-126 ? 0 : A;
                                     }),
                  Each, 64);
  In.append(widenElements(I.getArgOperand(2 * Step), Sum, true));
  Regs Results =
      emitWhole(ops::multiplyMatrices, In, std::bit_cast<uint64_t>(Shape));
  for (Reg &Each : Results) {
    if (Sum->isIntegerTy())
      Each = emit(scalarOp([](double A) { return int64_t(A); }), Each, 32);
    else if (Sum->isFloatTy())
      Each = convertFloat(Each, Type::getDoubleTy(F.getContext()), Sum);
  }
  return Results;
}

Lowering::Lowered Lowering::lowerByteFloat(const IntrinsicInst &I) {
  StringRef Name = I.getCalledFunction()->getName();
  if (!Name.consume_front("llvm.amdgcn.cvt."))
    return std::nullopt;
  bool IsPair = Name.consume_front("pk."), Widens = Name.consume_front("f32.");
  if ((!Widens && (!IsPair || !Name.consume_back(".f32"))) ||
      (Name != "fp8" && Name != "bf8"))
    return std::nullopt;
  // gfx942 has formats of its own, with no infinities and no negative zero.
  bool IsOwn = Owner.Gpu.Major == 9 && Owner.Gpu.Minor == 4;
  Reg Format = constant(
      Name == "fp8"
          ? (IsOwn ? APFloat::S_Float8E4M3FNUZ : APFloat::S_Float8E4M3FN)
          : (IsOwn ? APFloat::S_Float8E5M2FNUZ : APFloat::S_Float8E5M2));
  // The last operand selects a byte, or a pair of them.
  Regs In = allOperands();
  uint64_t First =
      cast<ConstantInt>(I.getArgOperand(I.arg_size() - 1))->getZExtValue()
      << IsPair;
  Regs Bytes = repack(In.end()[-2], 32, {8, 8, 8, 8}), Floats;
  for (unsigned Each = 0; Each <= IsPair; ++Each) {
    Reg &Byte = Bytes[(First + Each) % 4];
    if (Widens)
      Floats.push_back(emit(scalarOp([](uint8_t Bits, APFloat::Semantics Kind) {
                              return APFloat(APFloat::EnumToSemantics(Kind),
                                             APInt(8, Bits))
                                  .convertToFloat();
                            }),
                            {Byte, Format}));
    else
      Byte = emit(scalarOp([](float Value, APFloat::Semantics Kind) {
                    APFloat Narrow(Value);
                    bool Inexact = false;
                    Narrow.convert(APFloat::EnumToSemantics(Kind),
                                   RoundingMode::NearestTiesToEven, &Inexact);
                    return Narrow.bitcastToAPInt().getZExtValue();
                  }),
                  {In[Each], Format});
  }
  return Widens ? Floats : repack(Bytes, {8, 8, 8, 8}, 32);
}

} // namespace wavelift::sim

// hipBLASLt's product with its epilogues, and its change of layout.

#include "Attributes.h"
#include "Blas/Routines.h"
#include "wavelift/Sim/LibraryCalls.h"
#include <numbers>

using namespace wavelift::sim::lib;
using blas::resultOf;

namespace {
/// A matrix as a layout describes it, and as a call applies an Op to it.
struct Laid {
  Laid(const void *Data, const void *Layout, Op How = Op::Same);

  bool isValid() const { return holds(At, IsByRows ? Columns : Rows); }
  Matrix read(Size Index) const {
    return load(At[Index], IsByRows ? Op::Transposed : Op::Same, Rows, Columns);
  }
  void write(Size Index, const Matrix &Value) const {
    store(At[Index], apply(IsByRows ? Op::Transposed : Op::Same, Value));
  }

  Operand At;
  Size Rows, Columns, Count;
  bool IsByRows;
};

/// What is done with the product. The parts are the bits of
/// hipblasLtEpilogue_t.
struct Epilogue {
  enum {
    Relu = 2,
    AddsBias = 4,
    SumsGradient = 16,
    Gelu = 32,
    IsGradient = 64,
    HasSide = 128,
    SumsA = 256,
    SumsB = 512,
    Swish = 65536
  };

  Epilogue(const Attributes &Given, const Laid &D);
  Matrix finish(Size Index, Matrix Value) const;

  int Parts;
  /// The side matrix holds the activation's input.
  Operand Bias, Side;
};
} // namespace

Laid::Laid(const void *Data, const void *Layout, Op How) {
  const Attributes &Given = attributesOf(Layout);
  At = {Data, Given.get<hipDataType>(HIPBLASLT_MATRIX_LAYOUT_TYPE),
        Given.get<Size>(HIPBLASLT_MATRIX_LAYOUT_LD),
        Given.get<Size>(HIPBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET)};
  Rows = Given.get<Size>(HIPBLASLT_MATRIX_LAYOUT_ROWS);
  Columns = Given.get<Size>(HIPBLASLT_MATRIX_LAYOUT_COLS);
  Count = Given.get<int>(HIPBLASLT_MATRIX_LAYOUT_BATCH_COUNT);
  int Order = Given.get<int>(HIPBLASLT_MATRIX_LAYOUT_ORDER);
  if (Order > HIPBLASLT_ORDER_ROW)
    wavelift::sim::stopUnsupported("hipBLASLt's tiled layouts");
  IsByRows = (Order == HIPBLASLT_ORDER_ROW) != (How != Op::Same);
  if (How != Op::Same)
    std::swap(Rows, Columns);
}

Epilogue::Epilogue(const Attributes &Given, const Laid &D)
    : Parts(Given.get<int>(HIPBLASLT_MATMUL_DESC_EPILOGUE)) {
  if (Parts >= 2 * Swish)
    wavelift::sim::stopUnsupported("hipBLASLt's epilogue " +
                                   std::to_string(Parts));
  Bias = {Given.get<void *>(HIPBLASLT_MATMUL_DESC_BIAS_POINTER),
          Given.get(HIPBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, D.At.Type)};
  Side = {Given.get<void *>(HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER),
          Given.get(HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, D.At.Type),
          Given.get(HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, D.Rows),
          Given.get<Size>(HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE)};
}

/// The approximation by tanh, and its slope.
static std::pair<double, double> gelu(double X) {
  const double Scale = std::sqrt(2 / std::numbers::pi), Cubic = 0.044715;
  double Tanh = std::tanh(Scale * (X + Cubic * X * X * X));
  return {X * (1 + Tanh) / 2,
          (1 + Tanh + X * (1 - Tanh * Tanh) * Scale * (1 + 3 * Cubic * X * X)) /
              2};
}

static Matrix sumsOfRows(const Matrix &A) {
  return product(A, {A.Columns, 1, false, [](Size, Size) { return 1; }});
}

Matrix Epilogue::finish(Size Index, Matrix Value) const {
  auto Map = [&](auto Change) {
    Value = {Value.Rows, Value.Columns, false,
             [&](Size I, Size J) { return Change(Value(I, J).real(), I, J); }};
  };
  if (Parts & AddsBias)
    Map([Added = loadVector(Bias, Value.Rows)](double X, Size I, Size) {
      return X + Added(I).real();
    });
  if (Parts & IsGradient)
    Map([Input = load(Side[Index], {Value.Rows, Value.Columns})](
            double X, Size I, Size J) {
      return X * gelu(Input(I, J).real()).second;
    });
  else if (Parts & HasSide)
    store(Side[Index], Value);
  if (Parts & (Relu | Gelu | Swish))
    Map([&](double X, Size, Size) {
      return Parts & Relu   ? std::max(X, 0.0)
             : Parts & Gelu ? gelu(X).first
                            : X / (1 + std::exp(-X));
    });
  if (Parts & SumsGradient)
    storeVector(Bias, sumsOfRows(Value));
  return Value;
}

static bool agree(const Laid &A, const Laid &B, const Laid &C, const Laid &D) {
  return A.isValid() && B.isValid() && C.isValid() && D.isValid() &&
         A.Columns == B.Rows && A.Rows == D.Rows && B.Columns == D.Columns &&
         C.Rows == D.Rows && C.Columns == D.Columns && C.At.Type == D.At.Type &&
         A.Count == D.Count && B.Count == D.Count;
}

hipblasStatus_t hipblasLtMatmulAlgoGetHeuristic(
    hipblasLtHandle_t Owner, hipblasLtMatmulDesc_t Product,
    hipblasLtMatrixLayout_t A, hipblasLtMatrixLayout_t B,
    hipblasLtMatrixLayout_t C, hipblasLtMatrixLayout_t D,
    hipblasLtMatmulPreference_t Wishes, int Room,
    hipblasLtMatmulHeuristicResult_t Results[], int *Count) {
  if (!Owner || !Product || !A || !B || !C || !D || !Wishes)
    return resultOf(NoHandle);
  // It has no kernels for complex numbers.
  bool Exists = !isComplex(Laid(nullptr, D).At.Type);
  return resultOf(Room > 0 && give(Results, hipblasLtMatmulHeuristicResult_t{},
                                   Count, Exists)
                      ? Ok
                      : Invalid);
}

hipblasStatus_t
hipblasLtMatmul(hipblasLtHandle_t Owner, hipblasLtMatmulDesc_t Product,
                const void *AlphaAt, const void *AData,
                hipblasLtMatrixLayout_t ALayout, const void *BData,
                hipblasLtMatrixLayout_t BLayout, const void *BetaAt,
                const void *CData, hipblasLtMatrixLayout_t CLayout, void *DData,
                hipblasLtMatrixLayout_t DLayout, const hipblasLtMatmulAlgo_t *,
                void *, size_t, hipStream_t Stream) {
  if (!Owner || !Product || !ALayout || !BLayout || !CLayout || !DLayout)
    return resultOf(NoHandle);
  const Attributes &Given = attributesOf(Product);
  int Mode = Given.get<int>(HIPBLASLT_MATMUL_DESC_POINTER_MODE);
  if (Mode > HIPBLASLT_POINTER_MODE_DEVICE ||
      Given.get<int>(HIPBLASLT_MATMUL_DESC_A_SCALE_MODE) ||
      Given.get<int>(HIPBLASLT_MATMUL_DESC_B_SCALE_MODE))
    wavelift::sim::stopUnsupported("hipblasLtMatmul with vectors of factors");
  Handle Settings{Stream, Mode == HIPBLASLT_POINTER_MODE_DEVICE};
  Call Work(&Settings, __func__);
  Laid A(AData, ALayout, Work.op(Given.get<int>(HIPBLASLT_MATMUL_DESC_TRANSA))),
      B(BData, BLayout, Work.op(Given.get<int>(HIPBLASLT_MATMUL_DESC_TRANSB))),
      C(CData, CLayout), D(DData, DLayout);
  if (!agree(A, B, C, D) || isComplex(D.At.Type))
    return resultOf(Work.finish(Invalid));
  auto Scale = Given.get<hipDataType>(ScaleType);
  Scalar Alpha = Work.scalar({AlphaAt, Scale}),
         Beta = Work.scalar({BetaAt, Scale});
  Work.Count = D.Count;
  return resultOf(Work.each(
      D.Rows * D.Columns, {A.At, B.At, D.At},
      [=, After = Epilogue(Given, D)](Size I) {
        auto FactorOf = [&](int Name) {
          void *At = Given.get<void *>(Name);
          return At ? loadVector({At}, 1)(0) : 1;
        };
        Matrix Value = After.finish(
            I, blend(
                   Alpha() * FactorOf(HIPBLASLT_MATMUL_DESC_A_SCALE_POINTER) *
                       FactorOf(HIPBLASLT_MATMUL_DESC_B_SCALE_POINTER),
                   [&] { return product(A.read(I), B.read(I)); },
                   Beta() * FactorOf(HIPBLASLT_MATMUL_DESC_C_SCALE_POINTER),
                   [&] { return C.read(I); }, D.Rows, D.Columns));
        if (After.Parts & (Epilogue::SumsA | Epilogue::SumsB))
          storeVector(After.Bias,
                      sumsOfRows(After.Parts & Epilogue::SumsA
                                     ? A.read(I)
                                     : apply(Op::Transposed, B.read(I))));
        if (void *At =
                Given.get<void *>(HIPBLASLT_MATMUL_DESC_AMAX_D_POINTER)) {
          double Largest = 0;
          for (Size Each = 0; Each < D.Rows * D.Columns; ++Each)
            Largest = std::max(Largest, std::abs(Value(Each)));
          storeNumber({At}, Largest);
        }
        D.write(I,
                scaled(FactorOf(HIPBLASLT_MATMUL_DESC_D_SCALE_POINTER), Value));
      }));
}

hipblasStatus_t hipblasLtMatrixTransform(
    hipblasLtHandle_t Owner, hipblasLtMatrixTransformDesc_t Change,
    const void *AlphaAt, const void *AData, hipblasLtMatrixLayout_t ALayout,
    const void *BetaAt, const void *BData, hipblasLtMatrixLayout_t BLayout,
    void *CData, hipblasLtMatrixLayout_t CLayout, hipStream_t Stream) {
  if (!Owner || !Change || !CLayout)
    return resultOf(NoHandle);
  const Attributes &Given = attributesOf(Change);
  Handle Settings{
      Stream, Given.get<int>(HIPBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE) ==
                  HIPBLASLT_POINTER_MODE_DEVICE};
  Call Work(&Settings, __func__);
  auto Scale =
      Given.get<hipDataType>(HIPBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE);
  // Either term may be left out.
  auto FactorOf = [&](const void *At, const void *Data) {
    return At && Data ? Work.scalar({At, Scale}) : Scalar{{}, Matrix(1, 1)};
  };
  Laid A(AData, ALayout ? ALayout : CLayout,
         Work.op(Given.get<int>(HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSA))),
      B(BData, BLayout ? BLayout : CLayout,
        Work.op(Given.get<int>(HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSB))),
      C(CData, CLayout);
  for (const Laid &Each : {A, B, C})
    if (Each.At.Data &&
        (!Each.isValid() || Each.Rows != C.Rows || Each.Columns != C.Columns))
      return resultOf(Invalid);
  Work.Count = C.Count;
  return resultOf(Work.each(C.Rows * C.Columns, {C.At},
                            [=, Alpha = FactorOf(AlphaAt, AData),
                             Beta = FactorOf(BetaAt, BData)](Size I) {
                              C.write(I, blend(
                                             Alpha(), [&] { return A.read(I); },
                                             Beta(), [&] { return B.read(I); },
                                             C.Rows, C.Columns));
                            }));
}

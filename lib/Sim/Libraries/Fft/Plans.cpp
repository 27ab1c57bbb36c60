// hipFFT's plans. They need no work area.

#include "Common/Call.h"
#include "Transform.h"
#include "wavelift/Sim/LibraryCalls.h"
#include <algorithm>
#include <hipfft/hipfftXt.h>

using namespace wavelift::sim::lib;

struct hipfftHandle_t {
  std::optional<Transform> Wanted;
  double Scale = 1;
  hipStream_t Stream = nullptr;
};

template <class Int>
static Layout layoutOf(hipDataType Type, int Rank, const Int *Extents,
                       Size Step, Size Distance) {
  return {Type, {Extents, Extents ? Extents + Rank : nullptr}, Step, Distance};
}

template <class Int>
static hipfftResult make(hipfftHandle Plan, int Rank, const Int *Lengths,
                         const Int *InExtents, Size InStep, Size InDistance,
                         hipDataType InType, const Int *OutExtents,
                         Size OutStep, Size OutDistance, hipDataType OutType,
                         Size Count, size_t *Bytes) {
  if (!Plan || Plan->Wanted)
    return HIPFFT_INVALID_PLAN;
  if (Rank < 1 || Rank > 3 || !Lengths || Count < 1 ||
      *std::min_element(Lengths, Lengths + Rank) < 1)
    return HIPFFT_INVALID_SIZE;
  // ROCm wants both layouts or neither.
  if (!InExtents != !OutExtents || (InExtents && (InStep < 1 || OutStep < 1)) ||
      (!isComplex(InType) && !isComplex(OutType)))
    return HIPFFT_INVALID_VALUE;
  Plan->Wanted = {{Lengths, Lengths + Rank},
                  layoutOf(InType, Rank, InExtents, InStep, InDistance),
                  layoutOf(OutType, Rank, OutExtents, OutStep, OutDistance),
                  Count,
                  Plan->Scale};
  give(Bytes, 0);
  return HIPFFT_SUCCESS;
}

template <class Int>
static hipfftResult make(hipfftHandle Plan, int Rank, const Int *Lengths,
                         const Int *InExtents, Size InStep, Size InDistance,
                         const Int *OutExtents, Size OutStep, Size OutDistance,
                         hipfftType Type, Size Count, size_t *Bytes) {
  bool IsDouble =
      Type == HIPFFT_D2Z || Type == HIPFFT_Z2D || Type == HIPFFT_Z2Z;
  if (!IsDouble && Type != HIPFFT_R2C && Type != HIPFFT_C2R &&
      Type != HIPFFT_C2C)
    return HIPFFT_INVALID_VALUE;
  hipDataType Real = IsDouble ? HIP_R_64F : HIP_R_32F,
              Complex = IsDouble ? HIP_C_64F : HIP_C_32F;
  return make(Plan, Rank, Lengths, InExtents, InStep, InDistance,
              Type == HIPFFT_R2C || Type == HIPFFT_D2Z ? Real : Complex,
              OutExtents, OutStep, OutDistance,
              Type == HIPFFT_C2R || Type == HIPFFT_Z2D ? Real : Complex, Count,
              Bytes);
}

static hipfftResult make(hipfftHandle Plan, std::initializer_list<int> Lengths,
                         hipfftType Type, int Count, size_t *Bytes) {
  return make<int>(Plan, Lengths.size(), Lengths.begin(), nullptr, 1, 0,
                   nullptr, 1, 0, Type, Count, Bytes);
}

hipfftResult hipfftCreate(hipfftHandle *Into) {
  return create<hipfftHandle_t>(Into) ? HIPFFT_INVALID_VALUE : HIPFFT_SUCCESS;
}

hipfftResult hipfftDestroy(hipfftHandle Gone) {
  delete Gone;
  return HIPFFT_SUCCESS;
}

// Each shape of plan can be created, made from a blank one, or only measured.
#define LIST(...) __VA_ARGS__
#define DEFINE_SHAPE(Name, Parameters, ...)                                    \
  hipfftResult hipfftMakePlan##Name(hipfftHandle Plan, LIST Parameters,        \
                                    size_t *Bytes) {                           \
    return make(Plan, __VA_ARGS__, Bytes);                                     \
  }                                                                            \
  hipfftResult hipfftGetSize##Name(hipfftHandle, LIST Parameters,              \
                                   size_t *Bytes) {                            \
    hipfftHandle_t Blank;                                                      \
    return make(&Blank, __VA_ARGS__, Bytes);                                   \
  }
#define DEFINE_PLAN(Name, Parameters, ...)                                     \
  DEFINE_SHAPE(Name, Parameters, __VA_ARGS__)                                  \
  hipfftResult hipfftEstimate##Name(LIST Parameters, size_t *Bytes) {          \
    hipfftHandle_t Blank;                                                      \
    return make(&Blank, __VA_ARGS__, Bytes);                                   \
  }                                                                            \
  hipfftResult hipfftPlan##Name(hipfftHandle *Into, LIST Parameters) {         \
    return hipfftCreate(Into) ? HIPFFT_INVALID_VALUE                           \
                              : make(*Into, __VA_ARGS__, nullptr);             \
  }
DEFINE_PLAN(1d, (int X, hipfftType Type, int Count), {X}, Type, Count)
DEFINE_PLAN(2d, (int X, int Y, hipfftType Type), {X, Y}, Type, 1)
DEFINE_PLAN(3d, (int X, int Y, int Z, hipfftType Type), {X, Y, Z}, Type, 1)
DEFINE_PLAN(Many,
            (int Rank, int *Lengths, int *From, int InStep, int InDistance,
             int *To, int OutStep, int OutDistance, hipfftType Type, int Count),
            Rank, Lengths, From, InStep, InDistance, To, OutStep, OutDistance,
            Type, Count)
using Long = long long;
DEFINE_SHAPE(Many64,
             (int Rank, Long *Lengths, Long *From, Long InStep, Long InDistance,
              Long *To, Long OutStep, Long OutDistance, hipfftType Type,
              Long Count),
             Rank, Lengths, From, InStep, InDistance, To, OutStep, OutDistance,
             Type, Count)

hipfftResult hipfftXtMakePlanMany(hipfftHandle Plan, int Rank, Long *Lengths,
                                  Long *From, Long InStep, Long InDistance,
                                  hipDataType InType, Long *To, Long OutStep,
                                  Long OutDistance, hipDataType OutType,
                                  Long Count, size_t *Bytes, hipDataType) {
  return make(Plan, Rank, Lengths, From, InStep, InDistance, InType, To,
              OutStep, OutDistance, OutType, Count, Bytes);
}

static hipfftResult accept(hipfftHandle Plan) {
  return Plan ? HIPFFT_SUCCESS : HIPFFT_INVALID_PLAN;
}

hipfftResult hipfftGetSize(hipfftHandle Plan, size_t *Bytes) {
  return give(Bytes, 0) ? accept(Plan) : HIPFFT_INVALID_VALUE;
}

hipfftResult hipfftSetAutoAllocation(hipfftHandle Plan, int) {
  return accept(Plan);
}

hipfftResult hipfftSetWorkArea(hipfftHandle Plan, void *) {
  return accept(Plan);
}

hipfftResult hipfftSetStream(hipfftHandle Plan, hipStream_t Stream) {
  if (Plan)
    Plan->Stream = Stream;
  return accept(Plan);
}

hipfftResult hipfftExtPlanScaleFactor(hipfftHandle Plan, double Scale) {
  if (Plan)
    Plan->Scale = Scale;
  return accept(Plan);
}

hipfftResult hipfftGetVersion(int *Version) {
  return give(Version, hipfftVersionMajor * 10000 + hipfftVersionMinor * 100 +
                           hipfftVersionPatch)
             ? HIPFFT_SUCCESS
             : HIPFFT_INVALID_VALUE;
}

static hipfftResult execute(const char *Name, hipfftHandle Plan,
                            const void *Input, void *Output, int Direction) {
  if (!Plan || !Plan->Wanted)
    return HIPFFT_INVALID_PLAN;
  const Transform &Wanted = *Plan->Wanted;
  if (isComplex(Wanted.From.Type) != isComplex(Wanted.To.Type))
    Direction = isComplex(Wanted.From.Type) ? HIPFFT_BACKWARD : HIPFFT_FORWARD;
  if (!Input || !Output ||
      (Direction != HIPFFT_FORWARD && Direction != HIPFFT_BACKWARD))
    return HIPFFT_INVALID_VALUE;
  return wavelift::sim::submitCall(
             Plan->Stream, Name,
             [=] { Wanted.run(Input, Output, Direction == HIPFFT_BACKWARD); })
             ? HIPFFT_SUCCESS
             : HIPFFT_EXEC_FAILED;
}

static hipfftResult execute(const char *Name, hipfftHandle Plan,
                            const void *Input, void *Output, int Direction,
                            hipDataType InType, hipDataType OutType) {
  if (Plan && Plan->Wanted &&
      (Plan->Wanted->From.Type != InType || Plan->Wanted->To.Type != OutType))
    return HIPFFT_INVALID_PLAN;
  return execute(Name, Plan, Input, Output, Direction);
}

hipfftResult hipfftXtExec(hipfftHandle Plan, void *Input, void *Output,
                          int Direction) {
  return execute(__func__, Plan, Input, Output, Direction);
}

hipfftResult hipfftExecC2C(hipfftHandle Plan, hipfftComplex *Input,
                           hipfftComplex *Output, int Direction) {
  return execute(__func__, Plan, Input, Output, Direction, HIP_C_32F,
                 HIP_C_32F);
}

hipfftResult hipfftExecR2C(hipfftHandle Plan, hipfftReal *Input,
                           hipfftComplex *Output) {
  return execute(__func__, Plan, Input, Output, HIPFFT_FORWARD, HIP_R_32F,
                 HIP_C_32F);
}

hipfftResult hipfftExecC2R(hipfftHandle Plan, hipfftComplex *Input,
                           hipfftReal *Output) {
  return execute(__func__, Plan, Input, Output, HIPFFT_BACKWARD, HIP_C_32F,
                 HIP_R_32F);
}

hipfftResult hipfftExecZ2Z(hipfftHandle Plan, hipfftDoubleComplex *Input,
                           hipfftDoubleComplex *Output, int Direction) {
  return execute(__func__, Plan, Input, Output, Direction, HIP_C_64F,
                 HIP_C_64F);
}

hipfftResult hipfftExecD2Z(hipfftHandle Plan, hipfftDoubleReal *Input,
                           hipfftDoubleComplex *Output) {
  return execute(__func__, Plan, Input, Output, HIPFFT_FORWARD, HIP_R_64F,
                 HIP_C_64F);
}

hipfftResult hipfftExecZ2D(hipfftHandle Plan, hipfftDoubleComplex *Input,
                           hipfftDoubleReal *Output) {
  return execute(__func__, Plan, Input, Output, HIPFFT_BACKWARD, HIP_C_64F,
                 HIP_R_64F);
}

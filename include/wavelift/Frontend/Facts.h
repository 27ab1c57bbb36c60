// What only Clang's types and lookup can tell about a place in the source.
//
// Matchers find these in the process that parsed the unit. A header or a
// template gives its facts once for each unit and instance, and those may
// disagree.

#ifndef WAVELIFT_FRONTEND_FACTS_H
#define WAVELIFT_FRONTEND_FACTS_H

#include "wavelift/Core/Source.h"
#include <string>
#include <vector>

namespace wavelift {

/// The comments say what Where is, and what the other fields hold.
enum class FactKind : uint8_t {
  // Clang accepts the code once Where is replaced by Text.
  Leniency,
  ConstantThroughReference,
  MissingSpaces,

  /// A function's name, if it has other execution spaces in the host's pass.
  /// Parts: its start in that pass, and its `__device__`. Numbers: its Spaces.
  DevicePassSpaces,
  /// The name of a shared variable whose constructor or destructor does work.
  SharedObject,
  Narrowing,

  /// A vector's braces. Parts: each element's value, invalid if it is left out.
  VectorList,
  /// Braces with vectors inside that have none of their own. Parts: what needs
  /// braces, outermost first. Numbers: how many zeros each lacks.
  ElidedLists,
  ZeroList,      ///< The 0 of a `{0}` that goes to a vector.
  PairList,      ///< Braces that are assigned to a pair of halves, Text.
  StructKeyword, ///< The `struct ` before a vector's name.
  IndexUse,      ///< A uint3, or a built-in index, that must convert.
  SizeUse,       ///< Likewise a dim3.
  SignedMember,  ///< A member of a `char4` whose exact type matters.
  NarrowCast,    ///< A half that is converted to a bfloat16, or the reverse.
  /// The type of a member, Text, that moves.
  MovedLayout,
  MisalignedCast, ///< The type, Text, of a cast to a vector of 32 bytes.

  /// The keyword of an operator that HIP has too. Parts: the declaration's
  /// start, if it does just what HIP's does.
  TiedOperator,
  /// That of one for a vector and a scalar; Text is its symbol. Parts: its
  /// start, its body and its two types. Numbers: which one is the vector.
  ScalarOperator,
  GenericOperator, ///< That of a template which HIP's operator would beat.
  /// A function's name, if HIP's types make it equal to an earlier overload.
  /// Parts: its start, its first declaration's name and the other overload's.
  /// Numbers: whether it could yield by being a template.
  MergedOverload,
  MergedSpecialisation, ///< A class's name. Parts: the earlier one's.
  /// The name of an overload for pairs of halves, whose sibling gets a number.
  /// Parts: its start, if it could be a template.
  PairOverload,

  /// A value that must be cast to Text, since HIP's handles are pointers.
  HandleConversion,
  AddressArithmetic, ///< What takes a CUdeviceptr for an integer.
  AddressForField,   ///< A CUdeviceptr that goes to a field of the toolkit's.

  /// The brace at which a function ends with no value. Text: one to return.
  FallsOffEnd,
  /// A variable's name, if it may be passed before it is set. Text: what to
  /// append. Parts: where.
  UnsetArgument,
  /// A mask's shift, whose count may be 32. Parts: the shifted value.
  WideShift,
  /// A constant that is out of the range of the integer type Text.
  SaturatedConstant,
};

enum Spaces : unsigned { HostSpace = 1, DeviceSpace = 2, KernelSpace = 4 };

struct Fact {
  FactKind Kind = FactKind::Leniency;
  Range Where;
  std::string Text;
  std::vector<Range> Parts;
  std::vector<uint64_t> Numbers;
  /// Whether the place is right as it is here, and must not be changed for the
  /// sake of another unit or instance.
  bool IsPlain = false;
  /// Whether macros piece it together, so that Where is only around it.
  bool IsHidden = false;

  bool isMend() const { return Kind <= FactKind::MissingSpaces; }
  auto operator<=>(const Fact &) const = default;
};

} // namespace wavelift

#endif

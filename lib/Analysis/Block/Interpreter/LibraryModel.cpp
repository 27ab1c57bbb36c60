#include "Interpreter.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace wavelift::lockstep {

LibraryModel::LibraryModel(Interpreter &All)
    : Store(All.Store), Evaluator(All.Evaluator), Flow(All.Flow),
      Matrices(All.Matrices) {}

static bool isLibraryType(const Node *N, StringRef Name) {
  return N && N->Of->Name.contains("::") && baseName(N->Of->Name) == Name;
}

static bool isSequence(const Node *N) {
  return isLibraryType(N, "array") || isLibraryType(N, "span");
}

static bool isForwarding(const Node &Call) {
  return Call.Children.size() == 2 && Call.Name.contains("std::") &&
         is_contained({"move", "forward", "as_const"}, baseName(Call.Name));
}

bool isLibraryObject(const Node &N) {
  if (N.Callee)
    return false;
  if (N.Kind == NodeKind::Index)
    return isSequence(N[0]);
  StringRef Name = baseName(N.Name);
  if (isSequence(N[0]))
    return is_contained({"operator[]", "at", "front"}, Name);
  return isForwarding(N) ||
         (Name == "Alias" && isLibraryType(N[0], "Uninitialized"));
}

/// A span holds its start and its size.
static Value makeSpan(const Value &Start, const Value &Size) {
  return withField(withField(unknown(0), 0, 0, Start), 8, 0, Size);
}

Value LibraryModel::startOf(const Node &Sequence) {
  if (isLibraryType(&Sequence, "array"))
    return Evaluator.addressOf(Sequence);
  Value Whole = Evaluator.evaluate(&Sequence);
  return isLibraryType(&Sequence, "span")        ? fieldOf(Whole, 0, 0)
         : isKind(Sequence.Of, TypeKind::Record) ? opaque(3, Whole)
                                                 : Whole;
}

Value LibraryModel::addressOfLibraryObject(const Node &N) {
  if (!isSequence(N[0]))
    return Evaluator.addressOf(*N.Children.back());
  Value Start = startOf(*N[0]);
  return N.Children.size() == 1
             ? Start
             : advance(Start, Evaluator.evaluate(N[1]), sizeOf(N.Of));
}

std::optional<Value> LibraryModel::callContainer(const Node &Call) {
  StringRef Name = baseName(Call.Name);
  ArrayRef<const Node *> Arguments = Call.arguments();
  if (Name == "addressof" && Arguments.size() == 1)
    return Evaluator.addressOf(*Call[1]);
  if (Name == "span" && isSequence(&Call) && !Arguments.empty()) {
    Value Start = startOf(*Call[1]);
    return makeSpan(Start, Arguments.size() == 2 ? Evaluator.evaluate(Call[2])
                                                 : unknown(Call.Site.Begin));
  }
  if (!isSequence(Call[0]))
    return std::nullopt;
  if (is_contained({"data", "begin", "cbegin"}, Name))
    return startOf(*Call[0]);
  if (Name == "size" && isLibraryType(Call[0], "span"))
    return fieldOf(Evaluator.evaluate(Call[0]), 8, 0);
  if (Name == "size" && !Call[0]->Of->Arguments.empty())
    return known(Call[0]->Of->Arguments[0]);
  if (Arguments.empty() || (Name != "first" && Name != "subspan"))
    return std::nullopt;
  Value Start = startOf(*Call[0]);
  Value Count = Evaluator.evaluate(Call[1]);
  if (Name == "first")
    return makeSpan(Start, Count);
  // The type does not tell the size of an element, which moves the start.
  if (Count->constant() != 0)
    Start = opaque(3, {Start, Count});
  return makeSpan(Start, Arguments.size() == 2 ? Evaluator.evaluate(Call[2])
                                               : opaque(3, Count));
}

static bool copiesBytes(StringRef Name) {
  Name.consume_front("builtin_");
  return Name == "memcpy" || Name == "memmove" || Name == "memset";
}

/// Notes the accesses that a function makes through its arguments.
void LibraryModel::touchArguments(const Node &Call, ArrayRef<Value> Operands) {
  StringRef Name = baseName(Call.Name);
  if (copiesBytes(Name) && Operands.size() == 4) {
    constexpr int64_t MaxBytes = 1 << 16;
    unsigned Size =
        std::clamp<int64_t>(Operands[3]->constant().value_or(1), 1, MaxBytes);
    if (!Name.ends_with("set"))
      Store.touch(Call, Operands[2], Size, Access::Read);
    return Store.touch(Call, Operands[1], Size, Access::Write);
  }
  bool IsPtx = Call.Name.starts_with("wavelift::ptx::") && Operands.size() > 1;
  if (IsPtx && Name.starts_with("load"))
    return Store.touch(Call, Operands[1], 1, Access::Read);
  if ((IsPtx && (Name.starts_with("store") || Name == "copy")) ||
      (Name == "pipeline_memcpy_async" && Operands.size() > 1))
    return Store.touch(Call, Operands[1], 1, Access::Write);
  // The form with a group first is that group's own affair.
  if (Name == "memcpy_async" && Operands.size() > 3 && Call[1]->Of->Element)
    return Store.touch(Call, Operands[1], 1, Access::Write);
  // rocWMMA's.
  if (Name == "load_matrix_sync" && Operands.size() > 2)
    return Store.touch(Call, Operands[2], 1, Access::Read);
  if (Name == "store_matrix_sync" && Operands.size() > 1)
    return Store.touch(Call, Operands[1], 1, Access::Write);
  if (Name.starts_with("sincos") || Name.starts_with("modf") ||
      Name.starts_with("frexp"))
    for (auto [Argument, Operand] : zip(Call.Children, Operands))
      if (Argument && isKind(Argument->Of, TypeKind::Pointer))
        Store.touch(*Argument, Operand, sizeOf(Argument->Of->Element),
                    Access::Write);
}

static uint64_t sizeWhenPassed(const Type *Of) {
  return isKind(Of, TypeKind::Array) ? 8 : sizeOf(Of);
}

std::optional<Value> LibraryModel::callOnPointers(const Node &Call,
                                                  ArrayRef<Value> Operands) {
  StringRef Name = baseName(Call.Name);
  if (Call.Callee && !Call.Name.starts_with("wavelift::") &&
      !Name.starts_with("cvta_"))
    return std::nullopt;
  if (std::optional<Value> V = Matrices.call(Call, Operands))
    return V;
  if (Operands.size() > 1 &&
      (Name.starts_with("cvta_") || Name.ends_with("assume_aligned") ||
       Name == "launder" || (Name == "bit_cast" && holdsAddress(Operands[1]))))
    return Operands[1];
  if (isLibraryType(&Call, "pair") && Name.ends_with("pair") &&
      Operands.size() == 3 && Operands[1]->Fields.empty() &&
      Operands[2]->Fields.empty())
    return withField(
        withField(unknown(0), 0, 0, Operands[1]),
        alignTo(sizeWhenPassed(Call[1]->Of),
                std::min<uint64_t>(sizeWhenPassed(Call[2]->Of), 8)),
        0, Operands[2]);
  // A copy of one whole pointer is an assignment.
  if (copiesBytes(Name) && !Name.ends_with("set") && Operands.size() == 4 &&
      Operands[3]->constant() == 8 &&
      isKind(withoutCasts(Call[1])->Of->Element, TypeKind::Pointer)) {
    const Type *Of = withoutCasts(Call[1])->Of->Element;
    Store.store(Call, Operands[1], Of, Store.load(Call, Operands[2], Of));
    return Operands[1];
  }
  touchArguments(Call, Operands);
  return std::nullopt;
}

/// The threads that run an instruction with a guard `@p`, if the statement sets
/// that by comparing an input with zero; else null.
static Value guardOf(const Node &Asm, StringRef Instruction,
                     ArrayRef<Value> Inputs) {
  static const Regex Guard("@(!?)%*([[:alnum:]_]+)");
  SmallVector<StringRef> Use, Test;
  if (!Guard.match(Instruction, &Use) || Asm.Name.count("setp") != 1 ||
      !Regex(("setp\\.(ne|eq)\\.[bus]32[[:space:]]+%*" + Use[2] +
              " *, *%([0-9]{1,2}) *, *0 *;")
                 .str())
           .match(Asm.Name, &Test))
    return nullptr;
  size_t Input = std::stoul(Test[2].str()) - Asm.Value;
  if (Input >= Inputs.size())
    return nullptr;
  return apply((Test[1] == "ne") == Use[1].empty() ? Operator::NotEqual
                                                   : Operator::Equal,
               Inputs[Input], known(0));
}

void LibraryModel::touchFromAsm(const Node &Asm, ArrayRef<Value> Inputs) {
  for (StringRef Instruction : split(Asm.Name, ';')) {
    auto [Opcode, Place] = Instruction.split('[');
    bool Writes = Opcode.contains("st.") || Opcode.contains("cp.async.c") ||
                  Opcode.contains("stmatrix");
    bool Reads = Opcode.contains("ld.") || Opcode.contains("ldmatrix");
    Place = Place.split(']').first.trim();
    unsigned Operand = 0;
    if (Reads == Writes || !Place.consume_front("%") ||
        Place.consumeInteger(10, Operand) || Operand < Asm.Value ||
        Operand - Asm.Value >= int64_t(Inputs.size()))
      continue;
    int64_t Offset = 0;
    Place = Place.ltrim(" +");
    if (!Place.empty() && Place.getAsInteger(0, Offset))
      continue;
    Value Where = advance(Inputs[Operand - Asm.Value], known(Offset), 1);
    auto Touch = [&, Opcode = Opcode] {
      if (Opcode.contains("matrix"))
        Matrices.touchRows(Asm, Where,
                           Opcode.contains(".x4")   ? 4
                           : Opcode.contains(".x2") ? 2
                                                    : 1,
                           Writes);
      else
        Store.touch(Asm, Where, 1, Writes ? Access::Write : Access::Read);
    };
    if (Value Holds = guardOf(Asm, Opcode, Inputs))
      Flow.branch(Asm, Holds, Touch, [] {});
    else
      Touch();
  }
}

} // namespace wavelift::lockstep

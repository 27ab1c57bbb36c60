// Reports code that relies on the alignment of a vector type where HIP's
// differs. The sizes are all equal. But `double4` and the other vectors of 32
// bytes align to 32 and not 16, and in C every vector aligns as its element.

#include "ApiSignature/ApiSignature.h"
#include "Dialect.h"
#include "wavelift/Analysis/Outline.h"
#include "wavelift/Analysis/SpelledTypes.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace wavelift {
namespace {

enum class Compiler { Cuda, Hip, HipInC };

struct Shape {
  uint64_t Size = 0;
  uint64_t Alignment = 1;
};

} // namespace

static uint64_t scalarSize(StringRef Type) {
  return StringSwitch<uint64_t>(Type)
      .Cases({"char", "uchar", "bool", "int8_t", "uint8_t"}, 1)
      .Cases({"short", "ushort", "int16_t", "uint16_t", "half", "__half"}, 2)
      .Cases({"int", "uint", "unsigned", "float", "int32_t", "uint32_t"}, 4)
      .Cases({"long", "ulong", "longlong", "ulonglong", "double", "size_t",
              "int64_t", "uint64_t"},
             8)
      .Default(0);
}

/// The size is 0 for anything but a scalar or a vector.
static Shape shapeOf(StringRef Type, Compiler For) {
  if (uint64_t Size = scalarSize(Type))
    return {Size, Size};
  bool IsPinned = Type.consume_back("_32a");
  Type.consume_back("_16a");
  uint64_t Element = Type.empty() ? 0 : scalarSize(Type.drop_back());
  if (!Element || !StringRef("1234").contains(Type.back()))
    return {};
  uint64_t Size = Element * (Type.back() - '0');
  if (Type.back() == '3' || For == Compiler::HipInC)
    return {Size, Element};
  return {Size, For == Compiler::Cuda && !IsPinned && Size > 16 ? 16 : Size};
}

/// The number in the last `alignas(N)` or the like among the tokens, or 1.
static uint64_t statedAlignment(ArrayRef<Token> Tokens) {
  uint64_t Alignment = 1;
  for (size_t I = 0; I + 2 < Tokens.size(); ++I)
    if (Tokens[I].isOneOf({"alignas", "_Alignas", "__align__", "aligned"}))
      to_integer(Tokens[I + 2].Text, Alignment);
  return std::max<uint64_t>(Alignment, 1);
}

/// The declaration's tokens, up to the name or the brace at \p At.
static ArrayRef<Token> specifiersOf(const TokenFile &File, TokenIndex At) {
  TokenIndex First = At;
  while (First > 0 && !File[First - 1].isOneOf({";", "{", "}"}))
    --First;
  return File.tokens({First, At});
}

namespace {

class AlignmentChecker {
public:
  explicit AlignmentChecker(RuleContext &Context)
      : Context(Context), Code(Context.Code) {}

  void run();

private:
  Shape shapeOfField(const TokenFile &File, TokenIndex Name,
                     Compiler For) const;
  std::vector<uint64_t> layOut(const TokenFile &File, TokenIndex Body,
                               Compiler For) const;
  void checkStruct(TokenRef Member, StringRef Vector);
  bool isMisaligned(FileId Id, TokenSpan Address) const;
  void checkCast(TokenRef Type);

  RuleContext &Context;
  const Program &Code;
  /// The vector that each spelling stands for.
  std::map<std::string, std::string, std::less<>> Vectors;
  std::set<TokenRef> SeenStructs;
};

} // namespace

Shape AlignmentChecker::shapeOfField(const TokenFile &File, TokenIndex Name,
                                     Compiler For) const {
  StringRef Type = declaredType(File, Name);
  if (auto Alias = Vectors.find(Type); Alias != Vectors.end())
    Type = Alias->second;
  Shape Field = File.before(Name).is("*") ? Shape{8, 8} : shapeOf(Type, For);
  // What is not known here counts as one byte, which leaves the next unaligned.
  Field.Size = std::max<uint64_t>(Field.Size, 1);
  for (TokenIndex I = Name + 1; File[I].is("[") && File[I].Partner != NoIndex;
       I = File[I].Partner + 1)
    if (uint64_t Count = 0;
        File[I].Partner == I + 2 && to_integer(File[I + 1].Text, Count))
      Field.Size *= Count;
  Field.Alignment =
      std::max(Field.Alignment, statedAlignment(specifiersOf(File, Name)));
  return Field;
}

/// The offsets of the fields, and then the size.
std::vector<uint64_t> AlignmentChecker::layOut(const TokenFile &File,
                                               TokenIndex Body,
                                               Compiler For) const {
  ArrayRef<Token> Head = specifiersOf(File, Body);
  bool IsUnion = any_of(Head, [](const Token &T) { return T.is("union"); });
  Shape Whole{0, statedAlignment(Head)};
  std::vector<uint64_t> Layout;
  for (TokenIndex Name : fieldsAt(File, Body)) {
    Shape Field = shapeOfField(File, Name, For);
    Layout.push_back(IsUnion ? 0 : alignTo(Whole.Size, Field.Alignment));
    Whole.Size = std::max(Whole.Size, Layout.back() + Field.Size);
    Whole.Alignment = std::max(Whole.Alignment, Field.Alignment);
  }
  Layout.push_back(alignTo(Whole.Size, Whole.Alignment));
  return Layout;
}

static bool opensStruct(const TokenFile &File, TokenIndex Body) {
  return File[Body].is("{") &&
         any_of(specifiersOf(File, Body), [](const Token &T) {
           return T.isOneOf({"struct", "class", "union"});
         });
}

void AlignmentChecker::checkStruct(TokenRef Member, StringRef Vector) {
  const TokenFile &File = Code.tokens(Member.File);
  TokenIndex Body = File[Member.Index].Enclosing;
  auto Moves = [&](Compiler From, Compiler To) {
    return shapeOf(Vector, From).Alignment != shapeOf(Vector, To).Alignment &&
           opensStruct(File, Body) && !functionAround(Code, Member) &&
           is_contained(fieldsAt(File, Body), Member.Index + 1) &&
           layOut(File, Body, From) != layOut(File, Body, To) &&
           SeenStructs.insert({Member.File, Body}).second;
  };
  if (Code.file(Member.File).InDeviceUnit && isInCUnit(Code, Member.File) &&
      Moves(Compiler::Hip, Compiler::HipInC))
    Context.report(Level::Error, Code.range(Member),
                   formatv("HIP aligns '{0}' in C++ but not in C, so C files "
                           "see another layout of this struct; put "
                           "'__attribute__((aligned({1})))' before each such "
                           "member",
                           Vector, shapeOf(Vector, Compiler::Hip).Alignment));
  else if (Moves(Compiler::Cuda, Compiler::Hip))
    Context.report(Level::Warning, Code.range(Member),
                   "HIP aligns '" + Vector +
                       "' to 32 bytes and CUDA to 16, which can change this "
                       "struct's size and offsets; if a file or other code "
                       "relies on them, store two vectors of two elements");
}

/// Whether the address is seen to be a multiple of 16 bytes only.
bool AlignmentChecker::isMisaligned(FileId Id, TokenSpan Address) const {
  const TokenFile &File = Code.tokens(Id);
  uint64_t Step = 0;
  bool IsOffset = false;
  for (TokenIndex I = Address.First; I < Address.End; ++I) {
    IsOffset |= Step && File[I].isOneOf({"+", "["});
    if (uint64_t Count = 0; IsOffset && to_integer(File[I].Text, Count) &&
                            !File[I - 1].isOneOf({"<<", ">>", "/", "%"}) &&
                            File[I].Enclosing <= Address.First + 3)
      return Count * Step % 32 == 16;
    if (Step || !File[I].isIdentifier())
      continue;
    std::optional<TokenRef> At = findDeclaration(Code, {Id, I});
    if (!At)
      continue;
    const TokenFile &Home = Code.tokens(At->File);
    Shape Element = shapeOf(declaredType(Home, At->Index), Compiler::Hip);
    uint64_t Stated = statedAlignment(specifiersOf(Home, At->Index));
    if (Home.after(At->Index).is("[") &&
        std::max(Stated, Element.Alignment) == 16)
      return true;
    Step = Element.Size;
  }
  return false;
}

void AlignmentChecker::checkCast(TokenRef Type) {
  const TokenFile &File = Code.tokens(Type.File);
  TokenIndex Close = Type.Index + 2;
  if (File.after(Type.Index).is("*") && File[Close].isOneOf({")", ">"}) &&
      isMisaligned(Type.File, operandFrom(File, Close + 1)))
    Context.report(Level::Warning, Code.range(Type),
                   "HIP aligns '" + File[Type.Index].Text +
                       "' to 32 bytes and CUDA to 16, so an access through "
                       "this cast is undefined; align the address to 32 bytes, "
                       "or use two vectors of two elements");
}

void AlignmentChecker::run() {
  bool HasC = any_of(Code.units(), [&](const Unit &Each) {
    return isInCUnit(Code, Each.Main);
  });
  for (const std::string &Type : builtinVectors(Code)) {
    bool IsWide = shapeOf(Type, Compiler::Hip).Size == 32;
    for (const std::string &Vector : {Type, Type + "_16a"}) {
      if ((!IsWide && !HasC) || Code.occurrences(Vector).empty())
        continue;
      StringSet<> Spellings{Vector};
      addTypeAliases(Code, Spellings);
      for (StringRef Spelling : Spellings.keys())
        Vectors[Spelling.str()] = Vector;
    }
  }
  for (const auto &[Spelling, Vector] : Vectors)
    for (TokenRef At : Code.occurrences(Spelling)) {
      if (Code.isHipCode(At))
        continue;
      checkStruct(At, Vector);
      if (shapeOf(Vector, Compiler::Hip).Size == 32)
        checkCast(At);
    }
}

void reportAlignments(RuleContext &Context) { AlignmentChecker(Context).run(); }

} // namespace wavelift

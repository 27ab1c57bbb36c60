// nvcc merges the execution spaces of a function's declarations. Clang takes
// declarations that differ in them for different functions, or rejects them.
//
//   __device__ float norm(float);
//   float norm(float x) {...}   ->   __device__ float norm(float x) {...}

#include "Dialect.h"
#include "wavelift/Analysis/Outline.h"

using namespace llvm;

namespace wavelift {
namespace {

enum Space : unsigned { Host = 1, Device = 2, Kernel = 4 };

struct Declaration {
  FileId File;
  const FunctionHead *Head;
  unsigned Written;
};

} // namespace

static unsigned spaceOf(const Token &T) {
  return T.is("__host__") * Host | T.is("__device__") * Device |
         T.is("__global__") * Kernel;
}

/// The spaces that the tokens name, also through the project's macros.
static unsigned spacesIn(const Program &Code, ArrayRef<Token> Tokens,
                         unsigned Depth = 0) {
  unsigned Spaces = 0;
  for (const Token &T : Tokens) {
    Spaces |= spaceOf(T);
    if (!T.isIdentifier() || spaceOf(T) || Depth == 3 ||
        T.Text.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == StringRef::npos)
      continue;
    for (TokenRef At : Code.macroDefinitions(T.Text)) {
      const TokenFile &File = Code.tokens(At.File);
      Spaces |= spacesIn(Code, File.tokens(File.directiveOf(At.Index)->Body),
                         Depth + 1);
    }
  }
  return Spaces;
}

/// A parameter's tokens without its name and its default value.
static std::string typeOf(ArrayRef<Token> Parameter) {
  Parameter = Parameter.take_until([](const Token &T) { return T.is("="); });
  auto IsQualifier = [](const Token &T) {
    return T.isOneOf(
        {"const", "volatile", "struct", "typename", "__restrict__"});
  };
  bool HasName =
      !Parameter.empty() && Parameter.back().isIdentifier() &&
      !all_of(Parameter.drop_back(), IsQualifier) &&
      !Parameter[Parameter.size() - 2].is("::") &&
      !Parameter.back().isOneOf({"int", "long", "short", "char", "double"});
  std::string Type = joinTokens(Parameter.drop_back(HasName));
  if (!Parameter.empty() && Parameter.front().is("const") &&
      Type.find_first_of("*&[") == std::string::npos)
    Type.erase(0, Parameter.front().Text.size());
  return Type == "void" ? "" : Type;
}

static std::string signatureOf(const TokenFile &File,
                               const FunctionHead &Head) {
  std::string Key = Head.QualifiedName + "(";
  for (TokenSpan Parameter : Head.Parameters.Arguments)
    if (std::string Type = typeOf(File.tokens(Parameter)); !Type.empty())
      Key += Type + ",";
  if (File[Head.Parameters.Close + 1].is("const"))
    Key += "const";
  if (Head.TemplateParameters && !Head.IsInClass &&
      !File[Head.Name - 1].is("::"))
    Key += "<" + std::to_string(Head.TemplateParameters->size());
  return Key;
}

/// Whether one compilation sees both, as it does not the arms of a conditional.
static bool meet(const Program &Code, const Declaration &A,
                 const Declaration &B) {
  // A class declares a member once, so these are in two specialisations.
  if (A.Head->IsInClass && B.Head->IsInClass)
    return false;
  if (A.File != B.File)
    return Code.shareUnit(A.File, B.File);
  const TokenFile &File = Code.tokens(A.File);
  uint32_t First = File[A.Head->Name].InBranch;
  uint32_t Second = File[B.Head->Name].InBranch;
  return File.isWithin(First, Second) || File.isWithin(Second, First);
}

static void addSpaces(RuleContext &Context, const Declaration &Lacking,
                      unsigned Missing) {
  std::string Text;
  for (auto [Bit, Word] :
       {std::pair(Host, "__host__ "), std::pair(Device, "__device__ "),
        std::pair(Kernel, "__global__ ")})
    if (Missing & Bit)
      Text += Word;
  const TokenFile &File = Context.Code.tokens(Lacking.File);
  TokenIndex At = Lacking.Head->First;
  if (File[At].is("extern") && File[At + 1].Kind == TokenKind::String)
    At += 2;
  Fix &Remedy = Context.change(File.range(Lacking.Head->Name),
                               "repeat the function's execution space");
  Remedy.insertBefore(File.range(At), Text);
  // A host compiler that reads the file must know the words too.
  if (Context.Code.file(Lacking.File).InHostUnit)
    Remedy.need(DialectHeader, File.range(At));
}

static void unify(RuleContext &Context, ArrayRef<Declaration> Group) {
  for (const Declaration &Each : Group) {
    unsigned Merged = Each.Written;
    for (const Declaration &Other : Group) {
      bool BothDefine = Each.Head->Body != NoIndex &&
                        Other.Head->Body != NoIndex && &Each != &Other;
      if (!BothDefine && meet(Context.Code, Each, Other))
        Merged |= Other.Written;
    }
    if (Merged & Kernel)
      Merged = Kernel;
    if (Merged > Host && (Merged & ~Each.Written))
      addSpaces(Context, Each, Merged & ~Each.Written);
  }
}

void unifyQualifiers(RuleContext &Context) {
  const Program &Code = Context.Code;
  std::map<std::string, std::vector<Declaration>> Groups;
  for (const ProgramFile &File : Code.files()) {
    if (!File.InDeviceUnit)
      continue;
    for (const FunctionHead &Head :
         Code.facts<findOutlines>()[File.id()].Functions) {
      TokenRef At{File.id(), Head.Name};
      // HIP code may overload on the execution space, and means to.
      if (!Code.isHipCode(At) && Code.branch(At).Compiled > BranchUse::Never &&
          !File.Tokens[Head.First].isOneOf({"template", "typedef", "friend"}))
        Groups[signatureOf(File.Tokens, Head)].push_back({File.id(), &Head, 0});
    }
  }
  for (std::vector<Declaration> &Group : make_second_range(Groups)) {
    if (Group.size() == 1)
      continue;
    for (Declaration &Each : Group)
      Each.Written = spacesIn(Code, Code.tokens(Each.File).tokens(
                                        {Each.Head->First, Each.Head->Name}));
    if (any_of(Group, [](const Declaration &D) { return D.Written > Host; }))
      unify(Context, Group);
  }
}

} // namespace wavelift

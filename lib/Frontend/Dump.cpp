// Prints syntax trees, for tests and debugging.

#include "wavelift/Frontend/Syntax.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace wavelift {
namespace {

constexpr StringLiteral KindNames[] = {
    "Block",    "DeclGroup", "Declare",     "If",          "For",
    "RangeFor", "While",     "DoWhile",     "Switch",      "Case",
    "Label",    "Goto",      "Break",       "Continue",    "Return",
    "Asm",      "Empty",     "Literal",     "VariableRef", "FunctionRef",
    "This",     "Builtin",   "Member",      "Index",       "Unary",
    "Binary",   "Assign",    "Conditional", "Cast",        "Call",
    "Launch",   "InitList",  "Lambda",      "Unknown"};
static_assert(std::size(KindNames) == size_t(NodeKind::Unknown) + 1);

constexpr StringLiteral OperatorNames[] = {
    "",  "+", "-", "*",  "/",  "%",  "<<", ">>",     "&",     "|",
    "^", "<", ">", "<=", ">=", "==", "!=", "&&",     "||",    ",",
    "-", "~", "!", "&",  "*",  "++", "--", "post++", "post--"};
static_assert(std::size(OperatorNames) == size_t(Operator::PostDecrement) + 1);

void print(const Node *N, raw_ostream &OS) {
  if (!N) {
    OS << '_';
    return;
  }
  if (N->Kind == NodeKind::Literal && N->IsConstant && N->Name.empty()) {
    OS << N->Value;
    return;
  }
  OS << '(' << KindNames[size_t(N->Kind)];
  for (StringRef Part : {StringRef(OperatorNames[size_t(N->Op)]),
                         N->Var ? N->Var->Name : N->Name})
    if (!Part.empty())
      OS << ' ' << Part;
  if (N->IsConstant)
    OS << " =" << N->Value;
  for (const Node *Child : N->Children)
    print(Child, OS << ' ');
  OS << ')';
}

void print(const Function &F, raw_ostream &OS) {
  OS << (F.IsKernel   ? "kernel"
         : F.IsDevice ? "device"
                      : "host")
     << (F.IsDependent ? " template" : "") << (F.Pattern ? " instance" : "")
     << (F.Body && F.Body->HasErrors ? " broken " : " ") << F.Name << ": ";
  print(F.Body, OS);
}

} // namespace

std::string dump(const Node &Root) {
  std::string Text;
  raw_string_ostream OS(Text);
  print(&Root, OS);
  return Text;
}

std::string dump(const UnitSyntax &Unit, const SourceSet &Sources) {
  std::string Text;
  raw_string_ostream OS(Text);
  if (Unit.Failure)
    OS << "failure: " << *Unit.Failure << '\n';
  for (const Variable *V : Unit.Globals) {
    print(V->Init, OS << "variable " << V->Name << ": ");
    OS << '\n';
  }
  for (const Function *F : Unit.Functions) {
    print(*F, OS);
    OS << '\n';
  }
  for (auto [Kind, Problems] : {std::pair("missing", &Unit.MissingHeaders),
                                std::pair("error", &Unit.Errors)})
    for (const auto &[Where, Message, InvolvesToolkit] : *Problems)
      OS << Kind << ' ' << Sources[Where.File].path() << ':'
         << Sources[Where.File].locate(Where.Begin).Line << ": " << Message
         << '\n';
  return Text;
}

} // namespace wavelift

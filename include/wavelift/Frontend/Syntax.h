// A translation unit's syntax as plain data.
//
// Clang's AST is lowered to this small tree in the process that parsed it. So
// the analyses need none of Clang's headers, see every unit of a project at
// once, and survive a crash of the parser; and the tree can be cached.
//
// Only code in the SourceSet is lowered. Parentheses, lvalue-to-rvalue
// conversions, array decay and temporaries leave no node: an expression that
// designates an object is read unless its parent assigns to it, takes its
// address or binds a reference to it. The operators of the toolkit's own types,
// such as `half`, are lowered like the built-in ones.

#ifndef WAVELIFT_FRONTEND_SYNTAX_H
#define WAVELIFT_FRONTEND_SYNTAX_H

#include "wavelift/Frontend/Facts.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Allocator.h"
#include <bit>
#include <optional>

namespace wavelift {

struct Function;
struct Node;

enum class TypeKind : uint8_t {
  Void,
  Bool,
  Integer, ///< Enumerations too.
  Floating,
  Pointer,
  Reference,
  Array,
  Record,
  Unknown, ///< Dependent, or anything else.
};

struct Type {
  TypeKind Kind = TypeKind::Unknown;
  bool IsSigned = false;
  bool IsConst = false;
  bool IsVolatile = false;
  /// In bytes; 0 if dependent or incomplete.
  uint64_t Size = 0;
  /// What a pointer, reference or array is of.
  const Type *Element = nullptr;
  /// A record's or enumeration's qualified name without template arguments,
  /// such as "dim3"; a dependent type has its template's. A HIP runtime type
  /// that mirrors a CUDA one has CUDA's name, as "cudaDeviceProp".
  llvm::StringRef Name;
  /// A record's integer template arguments, such as a tile's size.
  llvm::ArrayRef<int64_t> Arguments;
};

enum class Storage : uint8_t {
  Parameter,
  Local,
  Global, ///< Static locals and static members too.
  Shared,
  DynamicShared, ///< `extern __shared__`: all of them start at one address.
};

struct Variable {
  llvm::StringRef Name;
  /// For a Global, equal in all units that mean the same variable.
  llvm::StringRef Key;
  const Type *Of = nullptr;
  Storage Class = Storage::Local;
  /// Marked `__device__`, `__constant__` or `__managed__`.
  bool IsDevice = false;
  /// Where the name is spelled in the declaration. Invalid if that is outside
  /// the SourceSet.
  Range Where;
  /// Where the type's specifiers are written, without the declarator's parts.
  Range TypeRange;
  /// An array's size expressions as written, outermost first.
  llvm::ArrayRef<const Node *> Extents;
  /// The initialiser of a variable outside functions. Others have theirs in
  /// their Declare node.
  const Node *Init = nullptr;
};

/// The comments give each kind's children. A child in brackets is null when
/// the source leaves it out.
enum class NodeKind : uint8_t {
  Block,     ///< statements...; a `try` is its body, then an If per handler.
  DeclGroup, ///< Declare nodes...: one declaration statement.
  Declare,   ///< [initialiser]; declares Var.
  If,        ///< [init], condition, then, [else]
  For,       ///< [init], [condition], [step], body
  RangeFor,  ///< Declare, range, [iteration], body; see Iteration.
  While,     ///< condition, body
  DoWhile,   ///< condition, body
  Switch,    ///< [init], condition, body
  Case,      ///< [value], statement; no value for `default`.
  Label,     ///< statement; Name is the label.
  Goto,      ///< Name is the label.
  Break,
  Continue,
  Return, ///< [value]
  Asm,    ///< outputs..., inputs...; Name is the text, Value counts outputs.
  Empty,

  Literal,     ///< Also enumerators (Name), sizeof and template arguments. A
               ///< toolkit's enumerator, or a macro that the build must supply,
               ///< has a Name but is no constant.
  VariableRef, ///< Var.
  FunctionRef, ///< Callee or Name, other than as the callee of a call.
  This,        ///< A pointer, as in C++.
  Builtin,     ///< Name is "threadIdx.x", "blockDim", "warpSize" and so on, or
               ///< "wavelift::warpSize", which is a constant.
  Member,      ///< object; Name is the field. `p->f` is lowered as `(*p).f`.
               ///< A base class is a field without a name, and a reference
               ///< field is a pointer.
  Index,       ///< array or pointer, index
  Unary,       ///< operand
  Binary,      ///< left, right
  Assign,      ///< target, value; Op is None for `=`. A record's trivial or
               ///< toolkit-declared assignment operators too.
  Conditional, ///< condition, then, else
  Cast,        ///< operand; written, or an implicit change of value.
  Call,        ///< [object], arguments..., with default arguments filled in.
               ///< Constructors too, but a trivial copy is just its operand.
               ///< Through a pointer or a dependent value, that is the object
               ///< and there is no Name.
  Launch,      ///< kernel, grid, block, [bytes], [stream], arguments...; Callee
               ///< and Name are the kernel's.
  InitList,    ///< elements...; each element's FieldOffset says where it goes.
  Lambda,      ///< Declare nodes... of captures with an initialiser. Callee is
               ///< its call operator, whose body refers to the enclosing
               ///< function's variables directly.
  Unknown,     ///< sub-expressions...; anything else, or a parse error.
               ///< A placement new has the Name "new": place, [initialiser].
};

enum class Operator : uint8_t {
  None,
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  And,
  Or,
  Xor,
  Less,
  Greater,
  LessEqual,
  GreaterEqual,
  Equal,
  NotEqual,
  LogicalAnd,
  LogicalOr,
  Comma,
  Negate,
  Complement,
  Not,
  AddressOf,
  Dereference,
  PreIncrement,
  PreDecrement,
  PostIncrement,
  PostDecrement,
};

struct Node {
  NodeKind Kind = NodeKind::Unknown;
  Operator Op = Operator::None;
  /// Whether Value holds the expression's constant integer value. Its children
  /// are kept all the same. `warpSize` is no constant.
  bool IsConstant = false;
  /// Whether it is a floating-point constant, whose number `real()` gives.
  bool IsReal = false;
  /// Whether Site is the node's own text: it is written in the file or in a
  /// macro's argument, or is the whole of a macro's expansion.
  bool SiteIsExact = false;
  /// An `if constexpr`. In an instance, the discarded branch is Empty.
  bool IsConstexprIf = false;
  /// Whether the node is, or has below it, something that failed to parse.
  /// A function's Body has it also if Clang dropped a statement.
  bool HasErrors = false;
  /// A default argument, or a conversion or construction that is not written.
  bool IsImplicit = false;
  int64_t Value = 0;
  /// For a Member or an element of an InitList, in bytes; -1 if dependent.
  int64_t FieldOffset = -1;

  /// Never null for an expression, and null for a statement.
  const Type *Of = nullptr;
  const Variable *Var = nullptr;
  /// Set if the function is declared in the SourceSet. In a template that is
  /// not an instance, it is the best guess by name and number of arguments.
  const Function *Callee = nullptr;
  /// For a Call, the callee's qualified name without template arguments or
  /// inline namespaces: "__syncthreads", "cub::BlockReduce::Sum", "dim3::dim3".
  llvm::StringRef Name;

  /// The smallest range of file text, outside macro definitions, that holds the
  /// node. A statement's range leaves out a closing semicolon.
  Range Site;
  /// The node's own text: equal to Site if that is exact, else the range in the
  /// outermost macro definition that has one, parameters' names included.
  /// Invalid if the node is pieced together from several.
  Range Spelled;
  /// Where the token of a Literal, a reference, a Member or a Call's name is
  /// spelled, be that in a macro's definition; for a written Cast, its type.
  Range NameRange;

  const Node *Parent = nullptr;
  llvm::ArrayRef<const Node *> Children;

  const Node *operator[](size_t I) const { return Children[I]; }
  double real() const { return std::bit_cast<double>(Value); }
  bool isExpression() const { return Kind >= NodeKind::Literal; }
  /// The arguments of a Call or a Launch.
  llvm::ArrayRef<const Node *> arguments() const {
    return Children.drop_front(Kind == NodeKind::Launch ? 5 : 1);
  }
};

/// The children of a RangeFor's iteration, an Unknown node that it has if the
/// project's own `begin` and `end` steer it. Range is a reference to bind.
struct Iteration {
  enum Part : uint8_t { Range, Begin, End, Test, Step, Element };
};

/// Each instance of a template is a function of its own, and so is the
/// template as written.
struct Function {
  /// Qualified, without template arguments.
  llvm::StringRef Name;
  /// Equal in all units that mean the same function.
  llvm::StringRef Key;
  bool IsKernel = false;
  bool IsDevice = false; ///< Marked `__device__`, or a lambda in device code.
  bool IsHost = false;
  bool IsMethod = false;
  /// A constructor's Body starts with its member initialisers, as Assigns.
  bool IsConstructor = false;
  bool IsVirtual = false;
  bool IsLambda = false;
  /// Whether Clang lets both sides call it with no mark: it is constexpr, or
  /// the compiler writes it.
  bool SuitsBothSides = false;
  bool HasExternalLinkage = false;
  /// Defined in a header that has nothing to do with the GPU, and not parsed.
  bool BodyIsSkipped = false;
  /// A template as written, or a member of one.
  bool IsDependent = false;
  /// For an instance, the template as written.
  const Function *Pattern = nullptr;
  /// The first argument of `__launch_bounds__`, if constant; else 0.
  unsigned MaxThreads = 0;

  /// Where the name is spelled: in the definition, if the unit has it.
  Range Where;
  /// The closing parenthesis of the parameter list in each declaration.
  llvm::ArrayRef<Range> ParameterListEnds;
  const Type *Returns = nullptr;
  Range ReturnTypeRange;
  llvm::ArrayRef<const Variable *> Parameters;
  const Node *Body = nullptr; ///< Null if only declared.
};

/// What the parser found an identifier to mean.
struct NameBinding {
  Range Where; ///< Its spelling, which may be in a macro's definition.
  bool IsUsers = false;
};

struct ParseProblem {
  Range Where; ///< In the SourceSet: a system header's is where it was reached.
  std::string Message;
  /// Whether it may come from a gap in the built-in declarations.
  bool InvolvesToolkit = false;
};

struct UnitSyntax {
  FileId Main = NoFile;
  /// Why there is no syntax at all: a crash, or a limit that was passed.
  std::optional<std::string> Failure;
  /// Changes when the tree does, or the text of one of its files.
  uint64_t Fingerprint = 0;

  std::vector<const Function *> Functions;
  std::vector<const Variable *> Globals;
  /// For each declaration and use of a name in the API tables, of `warpSize`
  /// and of the warp intrinsics: whether it is the user's or the toolkit's.
  /// Repeating the toolkit's own declaration does not make it the user's.
  std::vector<NameBinding> Bindings;
  std::vector<Fact> Facts;
  /// The files that were entered, and the branches that were skipped.
  std::vector<FileId> Files;
  std::vector<Range> Skipped;
  /// Those that are left once the Facts that are mends have been applied.
  std::vector<ParseProblem> Errors;
  /// The message is the header's name.
  std::vector<ParseProblem> MissingHeaders;

  llvm::BumpPtrAllocator Arena;
};

/// Calls \p Visit on \p Root and every node below it, parents first.
template <typename Callback>
void forEachNode(const Node *Root, Callback &&Visit) {
  if (!Root)
    return;
  Visit(*Root);
  for (const Node *Child : Root->Children)
    forEachNode(Child, Visit);
}

/// A tree on one line, for tests and debugging: `(Binary + (VariableRef i) 1)`.
std::string dump(const Node &Root);
/// Every function and variable of a unit, and its problems, a line for each.
std::string dump(const UnitSyntax &Unit, const SourceSet &Sources);

} // namespace wavelift

#endif

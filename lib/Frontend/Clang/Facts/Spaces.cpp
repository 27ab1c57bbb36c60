// Execution spaces and shared objects. nvcc merges the spaces of a function's
// declarations, specialisations and explicit instantiations. Clang takes those
// that differ in them for different functions, or rejects them.

#include "Matchers.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaCUDA.h"

using namespace clang;

namespace wavelift {

static const AnnotateAttr *writtenMark(const Decl &D, StringRef Name) {
  for (const auto *Mark : D.specific_attrs<AnnotateAttr>())
    if (Mark->getAnnotation() == Name && !Mark->isInherited())
      return Mark;
  return nullptr;
}

unsigned writtenSpaces(const FunctionDecl &F) {
  // A specialisation's own attribute is taken for its template's.
  const auto *Kernel = F.getAttr<CUDAGlobalAttr>();
  if (Kernel &&
      (!Kernel->isInherited() || F.isFunctionTemplateSpecialization()))
    return KernelSpace;
  return (writtenMark(F, "host") ? HostSpace : 0) |
         (writtenMark(F, "device") ? DeviceSpace : 0);
}

/// The declaration that stands for all which must have the same spaces.
static const FunctionDecl *familyOf(Walk &W, const FunctionDecl &F) {
  // Clang does not even link a kernel's declarations if one lacks __global__.
  if (F.isInvalidDecl())
    for (const FunctionDecl *Other : W.Functions)
      if (!Other->isInvalidDecl() && Other->getDeclName() == F.getDeclName() &&
          Other->getDeclContext()->getRedeclContext()->Equals(
              F.getDeclContext()->getRedeclContext()) &&
          Other->hasAttr<CUDAGlobalAttr>() != F.hasAttr<CUDAGlobalAttr>() &&
          (W.Context.hasSameType(Other->getType(), F.getType()) ||
           (Other->getDescribedFunctionTemplate() &&
            F.getNumTemplateParameterLists())))
        return Other->getCanonicalDecl();
  if (const FunctionTemplateDecl *Primary = F.getPrimaryTemplate())
    return Primary->getTemplatedDecl()->getCanonicalDecl();
  if (const FunctionDecl *Member = F.getInstantiatedFromMemberFunction())
    return Member->getCanonicalDecl();
  return F.getCanonicalDecl();
}

static void addSpaces(Walk &W, Range Start, SourceLocation Name,
                      unsigned Missing) {
  std::string Text;
  for (auto [Space, Word] : {std::pair(HostSpace, "__host__ "),
                             std::pair(DeviceSpace, "__device__ "),
                             std::pair(KernelSpace, "__global__ ")})
    if (Missing & Space)
      Text += Word;
  Range Site = W.Places.place(Name).Site;
  if (Missing)
    W.add({.Kind = FactKind::MissingSpaces,
           .Where = Start ? Start : Site,
           .Text = Text,
           .IsHidden = !Start});
}

static void
matchInstantiation(Walk &W, ArrayRef<Token> Tokens,
                   const std::map<const FunctionDecl *, unsigned> &Families) {
  unsigned Written = 0;
  for (auto [Each, Next] : llvm::zip(Tokens, Tokens.drop_front())) {
    StringRef Text = W.Places.textOf(Each.getLocation());
    Written |= Text == "\"host\""     ? HostSpace
               : Text == "\"device\"" ? DeviceSpace
               : Text == "global"     ? KernelSpace
                                      : 0;
    if (Each.isNot(tok::identifier) || !Next.isOneOf(tok::less, tok::l_paren))
      continue;
    std::set<unsigned> Wanted;
    for (auto [F, All] : Families)
      if (const FunctionTemplateDecl *Template =
              F->getDescribedFunctionTemplate();
          Template && F->getIdentifier() == Each.getIdentifierInfo())
        if (All == KernelSpace ||
            llvm::any_of(Template->specializations(),
                         [](const FunctionDecl *Instance) {
                           return Instance->getTemplateSpecializationKind() >
                                  TSK_ExplicitSpecialization;
                         }))
          Wanted.insert(All);
    if (Wanted.size() == 1 && *Wanted.begin() > HostSpace)
      addSpaces(W,
                W.spelled({Tokens.front().getLocation(),
                           Tokens.end()[-2].getLocation()})
                    .start(),
                Each.getLocation(), *Wanted.begin() & ~Written);
    if (!Wanted.empty())
      return;
  }
}

void matchSpaces(Walk &W, const Observed &Seen, bool ListsSpaces) {
  std::map<const FunctionDecl *, unsigned> Families;
  for (const FunctionDecl *F : W.Functions) {
    const FunctionDecl *Family = familyOf(W, *F);
    unsigned &All = Families[Family] |= writtenSpaces(*F);
    // A template that names no space is for the host, whatever specialises it.
    if (Family != F->getCanonicalDecl() && !writtenSpaces(*Family) &&
        !findMark(*Family->getMostRecentDecl(), "device"))
      All |= HostSpace;
    All = All & KernelSpace ? KernelSpace : All;
  }
  for (const FunctionDecl *F : W.Functions) {
    if (unsigned All = Families[familyOf(W, *F)];
        All > HostSpace &&
        (!F->getFriendObjectKind() || F->doesThisDeclarationHaveABody()))
      addSpaces(W, W.startOf(*F), F->getLocation(), All & ~writtenSpaces(*F));
    if (!ListsSpaces)
      continue;
    // The attribute is spelled in the built-in macro, and that in the project.
    const AnnotateAttr *Device = writtenMark(*F, "device");
    SourceLocation Word =
        Device ? W.Context.getSourceManager().getImmediateMacroCallerLoc(
                     Device->getLocation())
               : SourceLocation();
    W.add({FactKind::DevicePassSpaces,
           W.Places.spelling(F->getLocation()),
           "",
           {W.startOf(*F), W.Places.spelling(Word)},
           {writtenSpaces(*F)}});
  }
  for (ArrayRef<Token> Tokens : Seen.Instantiations)
    if (Tokens.size() > 2)
      matchInstantiation(W, Tokens, Families);
}

void matchSharedObject(Walk &W, const VarDecl &Var) {
  const auto *Made = dyn_cast_or_null<CXXConstructExpr>(Var.getInit());
  if (!Made || !findMark(Var, "shared") || Var.isInvalidDecl())
    return;
  SemaCUDA &Rules = W.Actions.CUDA();
  if (!Rules.isEmptyConstructor(Var.getLocation(), Made->getConstructor()) ||
      !Rules.isEmptyDestructor(
          Var.getLocation(),
          Made->getConstructor()->getParent()->getDestructor()))
    W.add({FactKind::SharedObject, W.Places.spelling(Var.getLocation())});
}

} // namespace wavelift

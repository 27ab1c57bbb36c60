// Overloads and specialisations that HIP's types make equal or ambiguous.

#include "Matchers.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace wavelift {

namespace {

/// Types, written so that those which HIP makes one have equal text.
struct Signature {
  std::string InHip;
  bool MergesStatuses = false;
  bool MergesOthers = false;

  void append(QualType Of, bool IsOutermost = true);
};

} // namespace

void Signature::append(QualType Of, bool IsOutermost) {
  StringRef Merged = findTypeName(Of, findMerge);
  if (!Merged.empty()) {
    StringRef Name = findMerge(Merged)->InHip;
    InHip += Name;
    (Name == "hipError_t" ? MergesStatuses : MergesOthers) = true;
  } else if (Of->isPointerOrReferenceType()) {
    append(Of->getPointeeType(), false);
    InHip += Of->isPointerType()           ? "*"
             : Of->isLValueReferenceType() ? "&"
                                           : "&&";
  } else {
    InHip += Of.getCanonicalType().getUnqualifiedType().getAsString();
  }
  InHip +=
      IsOutermost ? "," : Of.getCanonicalType().getQualifiers().getAsString();
}

static bool canBeTemplate(const FunctionDecl &F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  return llvm::none_of(F.redecls(), [&](const FunctionDecl *Each) {
    return Each->getTemplatedKind() != FunctionDecl::TK_NonTemplate ||
           Each->getFriendObjectKind() || Each->isExternC() ||
           (Method && Method->isVirtual());
  });
}

static void matchFunctions(Walk &W) {
  std::map<std::tuple<const DeclContext *, DeclarationName, std::string>,
           const FunctionDecl *>
      Earliest;
  for (const FunctionDecl *F : W.Functions) {
    Signature Own;
    for (const ParmVarDecl *Parameter : F->parameters())
      Own.append(Parameter->getType());
    // Templates collide only with templates.
    Own.InHip += F->getDescribedFunctionTemplate() ? "template" : "";
    if (const auto *Method = dyn_cast<CXXMethodDecl>(F))
      Own.InHip += Method->getMethodQualifiers().getAsString();
    const FunctionDecl *Other =
        Earliest
            .try_emplace(
                {F->getDeclContext()->getRedeclContext()->getPrimaryContext(),
                 F->getDeclName(), Own.InHip},
                F)
            .first->second;
    auto TypesOf = [](const FunctionDecl *Each) {
      return llvm::map_range(
          Each->parameters(), [](const ParmVarDecl *Parameter) {
            return Parameter->getType().getCanonicalType().getUnqualifiedType();
          });
    };
    if (F->isInvalidDecl() || llvm::equal(TypesOf(F), TypesOf(Other)))
      continue;
    auto NameOf = [&](const FunctionDecl *Each) {
      return W.Places.spelling(Each->getLocation());
    };
    W.add({FactKind::MergedOverload,
           NameOf(F),
           "",
           {W.startOf(*F), NameOf(F->getFirstDecl()), NameOf(Other)},
           {Own.MergesStatuses && !Own.MergesOthers && canBeTemplate(*F) &&
            F->getLocation().isFileID()}});
  }
}

void matchMergedOverloads(Walk &W) {
  matchFunctions(W);
  std::map<std::pair<const Decl *, std::string>,
           const ClassTemplateSpecializationDecl *>
      Earliest;
  for (const ClassTemplateSpecializationDecl *Class : W.Specialisations) {
    const ASTTemplateArgumentListInfo *Written =
        Class->getTemplateArgsAsWritten();
    Signature Own;
    for (const TemplateArgumentLoc &Each :
         Written ? Written->arguments() : ArrayRef<TemplateArgumentLoc>())
      if (Each.getArgument().getKind() == TemplateArgument::Type)
        Own.append(Each.getArgument().getAsType(), false);
      else
        llvm::raw_string_ostream(Own.InHip) << Lexer::getSourceText(
            CharSourceRange::getTokenRange(Each.getSourceRange()),
            W.Context.getSourceManager(), W.Context.getLangOpts());
    const auto *Other =
        Earliest
            .try_emplace({Class->getSpecializedTemplate()->getCanonicalDecl(),
                          Own.InHip},
                         Class)
            .first->second;
    if ((Own.MergesStatuses || Own.MergesOthers) &&
        !declaresSameEntity(Class, Other))
      W.add({FactKind::MergedSpecialisation,
             W.Places.spelling(Class->getLocation()),
             "",
             {W.Places.spelling(Other->getLocation())}});
  }
}

/// HIP's pairs of halves convert from any number, as single halves do.
static void matchSiblings(Walk &W, const FunctionDecl *F,
                          ArrayRef<const Expr *> Arguments) {
  if (!W.isInProject(F) || Arguments.size() < F->getNumParams())
    return;
  for (auto [I, Argument] :
       llvm::enumerate(Arguments.take_back(F->getNumParams()))) {
    StringRef Half = W.toolkitRecord(F->getParamDecl(I)->getType());
    if ((Half != "__half" && Half != "__nv_bfloat16") ||
        !asSpelled(*Argument).getType()->isArithmeticType())
      continue;
    for (const NamedDecl *Each :
         F->getDeclContext()->getRedeclContext()->lookup(F->getDeclName())) {
      const auto *Pair = dyn_cast<FunctionDecl>(Each);
      if (!Pair || Pair->getNumParams() != F->getNumParams() ||
          W.toolkitRecord(Pair->getParamDecl(I)->getType()) != Half.str() + "2")
        continue;
      Fact New{FactKind::PairOverload, W.Places.spelling(Pair->getLocation())};
      // A template's definition must be in view of all its callers.
      if (canBeTemplate(*Pair) && Pair->isFirstDecl() &&
          Pair->doesThisDeclarationHaveABody())
        New.Parts = {W.startOf(*Pair)};
      W.add(New);
    }
  }
}

void matchPairOverload(Walk &W, const Stmt &S) {
  if (const auto *Call = dyn_cast<CallExpr>(&S))
    matchSiblings(W, Call->getDirectCallee(),
                  {Call->getArgs(), Call->getNumArgs()});
  else if (const auto *Made = dyn_cast<CXXConstructExpr>(&S))
    matchSiblings(W, Made->getConstructor(),
                  {Made->getArgs(), Made->getNumArgs()});
}

} // namespace wavelift

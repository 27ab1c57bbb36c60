// The matchers that find a unit's facts, and what they have in common.

#ifndef WAVELIFT_LIB_FRONTEND_CLANG_FACTS_MATCHERS_H
#define WAVELIFT_LIB_FRONTEND_CLANG_FACTS_MATCHERS_H

#include "Lowering.h"
#include "Observers.h"
#include <set>

namespace wavelift {

std::vector<Fact> findFacts(clang::Sema &Actions, Locations &Places,
                            const ClangRequest &Request, const Observed &Seen);

/// Where the walk over the project's code is, and what has been found.
class Walk {
public:
  Walk(clang::Sema &Actions, Locations &Places);

  void add(Fact New);
  /// Adds a fact about the text of the \p Tokens.
  void add(FactKind Kind, clang::SourceRange Tokens, llvm::StringRef Text = "");
  /// Says that the tokens need no change, if another reading might differ.
  void addPlain(FactKind Kind, clang::SourceRange Tokens);
  /// Their own text, be that in a macro's definition; invalid if there is none.
  Range spelled(clang::SourceRange Tokens) {
    return Places.place(Tokens).Spelled;
  }
  /// An empty range before the first specifier, in the text that has the name.
  Range startOf(const clang::FunctionDecl &F);

  /// The expression or statement around \p Inner, which the walk must be in,
  /// but for parentheses and what Clang adds. Null at the top.
  const clang::Stmt *userOf(const clang::Stmt &Inner) const;
  bool isInInstance() const {
    return In && In->getTemplateInstantiationPattern(/*ForDefinition=*/true) &&
           In->isTemplateInstantiation();
  }
  bool mayRunOnDevice() const;
  bool isInProject(const clang::Decl *D) {
    return D && Places.fileOf(D->getLocation()) != NoFile;
  }
  /// The name of the toolkit's record that the type is, if it is one.
  llvm::StringRef toolkitRecord(clang::QualType Of) const;
  /// The number of elements of a `float4` or its kin; 0 for any other type.
  unsigned vectorSize(clang::QualType Of) const;

  clang::Sema &Actions;
  clang::ASTContext &Context;
  Locations &Places;
  const clang::FunctionDecl *In = nullptr;
  const clang::VarDecl *Initialised = nullptr;
  /// From the outermost in.
  std::vector<const clang::Stmt *> Around;
  /// The functions and the explicit specialisations as they are written.
  std::vector<const clang::FunctionDecl *> Functions;
  std::vector<const clang::ClassTemplateSpecializationDecl *> Specialisations;
  /// The members of the project's classes.
  std::vector<const clang::NamedDecl *> Members;
  /// As Observed has them.
  llvm::ArrayRef<clang::SourceLocation> Errors;
  std::set<Fact> Found;
};

/// The first of the type's typedef names and its tag, outermost first, that
/// passes the test. Empty if there is none.
llvm::StringRef findTypeName(clang::QualType Of,
                             llvm::function_ref<bool(llvm::StringRef)> Test);
/// The template's parameter that the type was put in place of, if any.
const clang::NamedDecl *parameterBehind(clang::QualType Of);
/// The expression without the conversions that are not written.
const clang::Expr &asSpelled(const clang::Expr &E);
/// The Spaces that this declaration itself names.
unsigned writtenSpaces(const clang::FunctionDecl &F);

// Each of these has a file of its own.
void matchLists(Walk &W, const clang::Stmt &S);
void matchVectorUse(Walk &W, const clang::Stmt &S);
void matchAlignment(Walk &W, const clang::Stmt &S);
void matchAlignment(Walk &W, const clang::RecordDecl &Record);
void matchOperator(Walk &W, const clang::FunctionDecl &F);
void matchPairOverload(Walk &W, const clang::Stmt &S);
void matchMergedOverloads(Walk &W);
void matchHandles(Walk &W, const clang::Stmt &S);
void matchHandles(Walk &W, const clang::Expr &Value, clang::QualType To);
void matchUndefinedFlow(Walk &W, const clang::FunctionDecl &F);
void matchUndefinedNumbers(Walk &W, const clang::Stmt &S);
void matchSharedObject(Walk &W, const clang::VarDecl &Var);
void matchSpaces(Walk &W, const Observed &Seen, bool ListsSpaces);
void matchLeniencies(Walk &W, const Observed &Seen);

} // namespace wavelift

#endif

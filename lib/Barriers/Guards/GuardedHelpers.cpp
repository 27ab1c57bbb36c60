#include "FunctionRewriter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift::guards {

const Function &asWritten(const Function &F) {
  bool Discards =
      anyNode(F.Body, [](const Node &N) { return N.IsConstexprIf; });
  return Discards && F.Pattern && F.Pattern->Body ? *F.Pattern : F;
}

std::set<Range> GuardedHelpers::guardedHelpers() const {
  std::set<Range> Names;
  for (const auto &[Name, Done] : Helpers)
    if (Done.TakesGuard)
      Names.insert(Name);
  return Names;
}

void GuardedHelpers::addParameter(const Function &F, const std::string &Name) {
  std::set<Range> Ends;
  std::set<Range> Firsts;
  auto Collect = [&](const Function &Declared) {
    Ends.insert(Declared.ParameterListEnds.begin(),
                Declared.ParameterListEnds.end());
    // The default goes on the first declaration, and headers come first.
    auto Order = [&](Range End) {
      return std::pair(Code.file(End.File).Role != FileRole::Header, End.Begin);
    };
    if (!Declared.ParameterListEnds.empty())
      Firsts.insert(
          *min_element(Declared.ParameterListEnds,
                       [&](Range A, Range B) { return Order(A) < Order(B); }));
  };
  for (const Function *Copy : Code.copiesOf(F)) {
    Collect(Copy->Pattern ? *Copy->Pattern : *Copy);
    for (const FunctionUse &Use : Code.usesOf(*Copy))
      if (Use.Site->Kind != NodeKind::Call)
        Log.decline(*Use.Site,
                    "the address of a helper that must change is taken");
      else if (Use.Site->Callee && !Use.Site->Callee->Pattern)
        Collect(*Use.Site->Callee);
  }
  for (Range End : Ends) {
    const TokenFile &Tokens = Code.tokens(End.File);
    TokenIndex Close = Tokens.at(End.Begin);
    const Token &Last = Tokens.before(Close);
    std::string Text = "bool " + Name + (Firsts.contains(End) ? " = true" : "");
    if (Last.is("void") && Tokens.before(Close, 2).is("("))
      Log.addEdit({Tokens.range(Close - 1), Text});
    else
      Log.addEdit({Tokens.range(Close - 1).finish(),
                   (Last.is("(") ? "" : ", ") + Text});
  }
  if (Ends.empty() || F.IsConstructor ||
      (F.Name.contains("operator") && !F.Name.ends_with("operator()")))
    Log.decline(*F.Body, "this function cannot take another parameter");
}

bool GuardedHelpers::rewriteHelper(const Function &F, Guard G,
                                   const DenseSet<const Variable *> &Stale) {
  std::string Key = join(map_range(G, [](auto &C) { return C.Text; }), " && ");
  auto [It, IsNew] = Helpers.try_emplace(F.Where, Helper{Key});
  if (It->second.GuardText != Key)
    Log.decline(*F.Body, "the callers of this helper have different guards");
  if (!IsNew && Stale.empty())
    return It->second.TakesGuard;
  if (F.IsHost || !F.Body->SiteIsExact || F.Body->Children.empty() ||
      is_contained(Active, F.Where)) {
    Log.decline(*F.Body, "a guard cannot be moved into this function");
    return false;
  }

  FunctionRewriter Rewriter(Log, *this, F, *F.Body, F.Body->Site);
  for (const Variable *Each : Stale)
    Rewriter.Idle.markStale(*Each);
  SaveAndRestore Nested(Active);
  Active.push_back(F.Where);
  bool IsPassed = G.empty();
  if (IsPassed)
    G = {{Rewriter.Writer.freshName("active"), nullptr, true}};
  size_t Before = Log.editCount();
  Rewriter.Lists.replaceList(F.Body->Children, G, F.Body);
  if (IsPassed && Rewriter.Writer.usesGuard())
    addParameter(F, G[0].Text);
  // A later call only checks that its arguments can steer the helper too.
  if (!IsNew ||
      (IsPassed && !Rewriter.Writer.usesGuard() && Log.Wanted.MendsExisting))
    Log.dropEditsAfter(Before);
  return It->second.TakesGuard = IsPassed && Rewriter.Writer.usesGuard();
}

} // namespace wavelift::guards

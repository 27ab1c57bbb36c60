#include "Outline.h"
#include "wavelift/Frontend/Tokens.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace wavelift {

/// The name of the function whose body a brace opens, if code can reach that
/// function only by naming it. Otherwise NoIndex.
static TokenIndex plainFunctionAt(const TokenFile &Tokens, TokenIndex Brace) {
  TokenIndex Close = Brace - 1;
  while (Tokens[Close].isOneOf({"const", "noexcept"}))
    --Close;
  if (!Tokens[Close].is(")") || Tokens[Close].Partner == NoIndex)
    return NoIndex;
  const TokenIndex Name = Tokens[Close].Partner - 1;
  const Token &Before = Tokens.before(Name);
  if (!Tokens[Name].isIdentifier() || Tokens[Name].is("noexcept") ||
      !(Before.isIdentifier() || Before.isOneOf({"*", "&", ">", "::"})))
    return NoIndex;
  for (TokenIndex I = Name;
       Tokens[I].Kind != TokenKind::End && Tokens[I].InDirective == NoIndex &&
       !Tokens[I].isOneOf({";", "{", "}"});
       --I)
    if (Tokens[I].isOneOf({"__global__", "auto", "constexpr", "consteval",
                           "explicit", "friend", "operator", "virtual"}))
      return NoIndex;
  return Name;
}

/// Whether a brace opens a namespace or a class, as far as its tokens tell.
static bool opensScope(const TokenFile &Tokens, TokenIndex Brace) {
  for (TokenIndex I = Brace - 1; Tokens[I].Kind != TokenKind::End &&
                                 !Tokens[I].isOneOf({";", "{", "}", ")", "="});
       --I)
    if (Tokens[I].isOneOf({"namespace", "class", "struct", "extern"}))
      return true;
  return false;
}

Outline::Outline(const SourceFile &Source) {
  const TokenFile Tokens(Source);
  auto Add = [&](DenseSet<uint64_t> &To, TokenIndex First, TokenIndex End) {
    for (TokenIndex I = First; I < End; ++I)
      if (const Directive *Line = Tokens.directiveOf(I);
          Line && Line->Kind == DirectiveKind::Define && I == Line->All.First)
        I = Line->All.End - 1;
      else if (Tokens[I].isIdentifier())
        To.insert(xxh3_64bits(Tokens[I].Text));
  };
  TokenIndex Done = 0;
  for (TokenIndex I = 0; I < Tokens.size(); ++I) {
    const TokenIndex Close = Tokens[I].Partner;
    if (!Tokens[I].is("{") || Tokens[I].InDirective != NoIndex ||
        Close == NoIndex || opensScope(Tokens, I))
      continue;
    if (TokenIndex Name = plainFunctionAt(Tokens, I);
        Name != NoIndex && Name >= Done) {
      Add(Mentions, Done, Name);
      Add(Mentions, Name + 1, I);
      Definitions.push_back({xxh3_64bits(Tokens[Name].Text), Tokens.range(Name),
                             Tokens.range({I, Close + 1})});
      Add(Definitions.back().Mentions, I, Done = Close);
    }
    I = Close;
  }
  Add(Mentions, Done, Tokens.size());
  for (const Directive &Line : Tokens.directives())
    if (Line.Kind == DirectiveKind::Define) {
      Macros.insert(xxh3_64bits(Line.Name));
      Definitions.push_back({xxh3_64bits(Line.Name)});
      Add(Definitions.back().Mentions, Line.Body.First, Line.Body.End);
    }
}

bool Outline::mentions(uint64_t Name) const {
  return Mentions.contains(Name) ||
         any_of(Definitions, [&](const Definition &Each) {
           return Each.Mentions.contains(Name);
         });
}

Bodies findIdleBodies(ArrayRef<const Outline *> Shared,
                      ArrayRef<const Outline *> Others) {
  DenseMap<uint64_t, SmallVector<const Outline::Definition *, 1>> Idle;
  for (const Outline *File : Shared)
    for (const Outline::Definition &Each : File->Definitions)
      Idle[Each.Name].push_back(&Each);
  SmallVector<const DenseSet<uint64_t> *> Pending;
  for (const Outline *File : concat<const Outline *const>(Shared, Others))
    Pending.push_back(&File->Mentions);
  for (const Outline *File : Others)
    for (const Outline::Definition &Each : File->Definitions)
      Pending.push_back(&Each.Mentions);
  while (!Pending.empty())
    for (uint64_t Name : *Pending.pop_back_val())
      if (auto Found = Idle.find(Name); Found != Idle.end())
        for (const Outline::Definition *Each : std::exchange(Found->second, {}))
          Pending.push_back(&Each->Mentions);
  Bodies Found;
  for (const auto &Namesakes : Idle.values())
    for (const Outline::Definition *Each : Namesakes)
      if (Each->Where)
        Found.emplace(Each->Where, Each->Body);
  return Found;
}

} // namespace wavelift

// Files stay together if they are in one folder, if one includes the other, or
// if one wants a name that its own group lacks and the other's has. A group
// with no `main` is no program, and joins the nearest one. To join too much
// costs only memory, so any doubt joins.

#include "Links.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace wavelift {

uint64_t hashOfName(StringRef Name, bool IsFunction) {
  return xxh3_64bits(Name) + !IsFunction;
}

static bool opensNamespace(const TokenFile &Tokens, TokenIndex Brace) {
  TokenIndex I = Brace - 1;
  if (Tokens[I].Kind == TokenKind::String)
    return true;
  while (!Tokens[I].is("namespace") &&
         (Tokens[I].isIdentifier() || Tokens[I].is("::")))
    --I;
  return Tokens[I].is("namespace");
}

static bool isDefinitionAfter(const TokenFile &Tokens, TokenIndex Close) {
  TokenIndex I = Close + 1;
  while (I < Tokens.size() && !Tokens[I].isOneOf({"{", ";", ",", "="}))
    ++I;
  return Tokens[I].is("{") || Tokens[Close + 1].is(":");
}

/// Spells a parameter's type, without its name and what may differ between a
/// prototype and a definition.
static std::string typeOfParameter(ArrayRef<Token> Words) {
  Words = Words.take_until([](const Token &T) { return T.is("="); });
  std::string Type;
  bool HasType = false;
  for (auto [Index, T] : enumerate(Words)) {
    const bool IsInner =
        any_of(Words.drop_front(Index), [](const Token &Later) {
          return Later.isOneOf({"*", "&", "["});
        });
    if (T.is("const") && IsInner)
      Type.insert(0, "const");
    else if (T.isOneOf(
                 {"const", "struct", "void", "__restrict", "__restrict__"}))
      HasType |= T.is("void");
    else if (!T.isIdentifier() || !std::exchange(HasType, true) ||
             T.isOneOf({"char", "short", "int", "long", "double"}) ||
             Words[Index - 1].isOneOf(
                 {"::", "<", ",", "(", "enum", "volatile"}))
      Type += (" " + T.Text).str();
  }
  return Type;
}

/// A hash of a function's namespace, name and parameters, as they are spelled.
static uint64_t signatureOf(const TokenFile &Tokens, TokenIndex Name) {
  const Token &Scope =
      Tokens[Tokens[Name - 1].is("::") ? Name - 2 : Tokens[Name].Enclosing - 1];
  std::string Text = (Scope.isIdentifier() ? Scope.Text : "").str() + " " +
                     Tokens[Name].Text.str();
  if (std::optional<CallTokens> Call = Tokens.callAfter(Name, true))
    for (TokenSpan Parameter : Call->Arguments)
      if (std::string Type = typeOfParameter(Tokens.tokens(Parameter));
          !Type.empty())
        Text += "," + Type;
  return xxh3_64bits(Text);
}

namespace {
/// What a declaration has said so far.
struct Specifiers {
  bool IsExtern = false, IsOwn = false;
};
} // namespace

/// Reads the name at \p I, which may be one that is being declared.
static void addName(const TokenFile &Tokens, TokenIndex I, bool IsOutermost,
                    Specifiers Said, bool IsC, Links &Found) {
  const bool IsExtern = Said.IsExtern;
  const Token &Next = Tokens[I + 1];
  const char Mark = Next.Text.size() == 1 ? Next.Text[0] : '\0';
  bool IsDefined = false, IsWanted = false;
  if (Mark == '(' && Next.Partner != NoIndex) {
    IsDefined = IsOutermost && isDefinitionAfter(Tokens, Next.Partner);
    // C needs no prototype, and C++ allows one within a function.
    IsWanted = IsOutermost || IsExtern || IsC ||
               (Tokens[Next.Partner + 1].is(";") &&
                Tokens[I - 1].isOneOf({"void", "bool", "int", "long", "float",
                                       "double", "cudaError_t"}));
  } else if (Mark == ';' || Mark == ',' || Mark == '=' || Mark == '[') {
    IsWanted = IsExtern && !Tokens[Tokens[I].Enclosing].is("(");
    IsDefined = IsOutermost && (!IsExtern || Mark == '=');
  }
  if ((!IsDefined && !IsWanted) ||
      Tokens[I].isOneOf({"for", "if", "while", "switch", "int", "operator"}))
    return;
  const uint64_t Name = hashOfName(Tokens[I].Text, Mark == '(');
  // In C++, a static function may overload one that another file has.
  if (Said.IsOwn && (!IsDefined || !IsC))
    return;
  (IsDefined ? Found.Defined : Found.Wanted).push_back(Name);
  if (Mark == '(' && IsDefined)
    Found.Signatures.push_back(signatureOf(Tokens, I));
  else if (Mark == '(' && !IsC &&
           (IsOutermost || IsExtern || Tokens[Tokens[I].Enclosing - 1].is(")")))
    Found.Prototypes.emplace_back(Name, signatureOf(Tokens, I));
  // A member needs its class's header, and attributes have reserved names.
  if (IsDefined && !Said.IsOwn && !Tokens[I - 1].is("::") &&
      !Tokens[I].Text.starts_with("__"))
    Found.Offered.push_back(Name);
  Found.HasMain |= IsDefined && Mark == '(' && Tokens[I].is("main");
}

Links findLinks(const ProgramFile &File) {
  const TokenFile &Tokens = File.Tokens;
  const StringRef Name = sys::path::filename(File.Source->path());
  Links Found;
  for (const Directive &Line : Tokens.directives())
    if (Line.Kind == DirectiveKind::Define)
      Found.Defined.push_back(xxh3_64bits(Line.Name));
  TokenIndex Namespace = NoIndex;
  Specifiers Said;
  for (TokenIndex I = 0; I < Tokens.size(); ++I) {
    const Token &T = Tokens[I];
    if (T.Kind == TokenKind::String) {
      StringRef Path = T.Text.trim('"');
      if (sys::path::extension(Path).starts_with(".cu"))
        Found.Wanted.push_back(xxh3_64bits(sys::path::filename(Path)));
    } else if (T.isIdentifier()) {
      Found.HasKernels |= T.is("__global__") || T.is("__device__");
      Found.LoadsKernels |= T.Text.ends_with("rtcCreateProgram") ||
                            T.Text.starts_with("cuModuleLoad");
      if (T.InDirective != NoIndex) {
        addName(Tokens, I, false, {}, false, Found);
        continue;
      }
      // A macro may declare what it is given.
      if (const TokenIndex Open = T.Enclosing;
          Tokens[Open].is("(") && Tokens[Open].Enclosing == Namespace &&
          Tokens[Open - 1].isIdentifier() &&
          none_of(Tokens[Open - 1].Text, isLower))
        Found.Wanted.push_back(hashOfName(T.Text, true));
      Said.IsExtern = T.is("extern") || (Said.IsExtern && !T.is("__shared__"));
      Said.IsOwn |= T.is("static") || T.is("typedef") || T.is("using");
      addName(Tokens, I, T.Enclosing == Namespace, Said, Name.ends_with(".c"),
              Found);
    } else if (T.InDirective == NoIndex && T.isOneOf({";", "{", "}"})) {
      Said = {};
      if (T.is("{") && opensNamespace(Tokens, I))
        Namespace = I;
      else if (T.is("}") && T.Partner == Namespace)
        Namespace = T.Enclosing;
    }
  }
  if (Found.HasMain || File.Role == FileRole::Header)
    Found.Offered.clear();
  Found.Offered.push_back(xxh3_64bits(Name));
  for (std::vector<uint64_t> *Names :
       {&Found.Defined, &Found.Offered, &Found.Wanted}) {
    sort(*Names);
    *Names = std::vector(Names->begin(), unique(*Names));
  }
  return Found;
}

namespace {

class Splitter {
public:
  Splitter(ArrayRef<ProgramFile> Files, MutableArrayRef<Links> Linked)
      : Files(Files), Linked(Linked), Groups(Files.size()) {
    for (const ProgramFile &File : Files)
      if (File.Role != FileRole::BuildFile)
        Code.push_back(File.id());
  }

  void joinNeighbours();
  void forgetMetNames();
  void recallOverloads();
  void joinByNames();
  void joinLibraries();
  std::vector<std::vector<FileId>> pack();

private:
  StringRef pathOf(FileId Id) const { return Files[Id].Source->path(); }
  /// The groups of those \p Others that are nearest to the file.
  SmallDenseSet<unsigned> nearest(FileId Id, ArrayRef<FileId> Others) const;

  ArrayRef<ProgramFile> Files;
  MutableArrayRef<Links> Linked;
  std::vector<FileId> Code;
  IntEqClasses Groups;
};

SmallDenseSet<unsigned> Splitter::nearest(FileId Id,
                                          ArrayRef<FileId> Others) const {
  SmallDenseSet<unsigned> Found;
  size_t Best = 0;
  for (FileId Other : Others) {
    const size_t Shared = sharedFolders(pathOf(Id), pathOf(Other));
    if (Shared > Best)
      Found.clear();
    if (Best = std::max(Best, Shared); Shared == Best)
      Found.insert(Groups.findLeader(Other));
  }
  return Found;
}

void Splitter::joinNeighbours() {
  StringMap<FileId> InFolder;
  for (FileId Id : Code) {
    Groups.join(Id, InFolder.try_emplace(sys::path::parent_path(pathOf(Id)), Id)
                        .first->second);
    for (const Inclusion &Each : Files[Id].Includes)
      Groups.join(Id, Each.To);
  }
}

void Splitter::joinByNames() {
  DenseMap<uint64_t, SmallVector<FileId, 1>> Owners;
  for (FileId Id : Code)
    for (uint64_t Name : Linked[Id].Offered)
      Owners[Name].push_back(Id);
  std::vector<std::pair<FileId, FileId>> Joins;
  for (FileId Id : Code)
    for (uint64_t Name : Linked[Id].Wanted)
      for (unsigned Group : nearest(Id, Owners.lookup(Name)))
        Joins.emplace_back(Id, Group);
  for (auto [A, B] : Joins)
    Groups.join(A, B);
}

void Splitter::forgetMetNames() {
  DenseSet<std::pair<unsigned, uint64_t>> Met;
  for (FileId Id : Code) {
    for (uint64_t Name :
         concat<const uint64_t>(Linked[Id].Defined, Linked[Id].Offered))
      Met.insert({Groups.findLeader(Id), Name});
  }
  for (FileId Id : Code)
    erase_if(Linked[Id].Wanted, [&](uint64_t Name) {
      return Met.contains({Groups.findLeader(Id), Name});
    });
}

/// A name that its own group has may yet mean another group's overload.
void Splitter::recallOverloads() {
  DenseSet<std::pair<unsigned, uint64_t>> Met;
  for (FileId Id : Code)
    for (uint64_t Signature : std::exchange(Linked[Id].Signatures, {}))
      Met.insert({Groups.findLeader(Id), Signature});
  for (FileId Id : Code)
    for (auto [Name, Signature] : std::exchange(Linked[Id].Prototypes, {}))
      if (!Met.contains({Groups.findLeader(Id), Signature}))
        Linked[Id].Wanted.push_back(Name);
}

/// The libraries that have no one nearest program stay with each other. Any
/// program that loads kernels may then load theirs.
void Splitter::joinLibraries() {
  std::vector<FileId> Mains;
  DenseSet<unsigned> Programs;
  for (FileId Id : Code)
    if (Linked[Id].HasMain) {
      Mains.push_back(Id);
      Programs.insert(Groups.findLeader(Id));
    }
  std::vector<std::pair<FileId, FileId>> Joins;
  std::vector<FileId> Loose;
  for (FileId Id : Code) {
    if (Programs.contains(Groups.findLeader(Id)))
      continue;
    if (SmallDenseSet<unsigned> Near = nearest(Id, Mains); Near.size() == 1)
      Joins.emplace_back(Id, *Near.begin());
    else
      Loose.push_back(Id);
  }
  if (any_of(Loose, [&](FileId Id) { return Linked[Id].HasKernels; }))
    copy_if(Code, std::back_inserter(Loose),
            [&](FileId Id) { return Linked[Id].LoadsKernels; });
  for (FileId Id : Loose)
    Groups.join(Id, Loose.front());
  for (auto [A, B] : Joins)
    Groups.join(A, B);
}

/// Whether a part ends after a group depends on that group alone, so that an
/// edit leaves the other parts as they were.
std::vector<std::vector<FileId>> Splitter::pack() {
  MapVector<unsigned, std::vector<FileId>> Members;
  for (FileId Id : Code)
    Members[Groups.findLeader(Id)].push_back(Id);
  std::vector<std::vector<FileId>> Parts;
  bool IsOpen = false;
  for (const std::vector<FileId> &Group : make_second_range(Members)) {
    size_t Bytes = 0;
    for (FileId Id : Group)
      Bytes += Files[Id].Source->text().size();
    if (!IsOpen || Bytes >= PartBytes)
      Parts.emplace_back();
    append_range(Parts.back(), Group);
    // Only names count, so that the tree may be moved.
    const StringRef Folder = sys::path::parent_path(pathOf(Group.front()));
    IsOpen = xxh3_64bits(sys::path::filename(Folder)) % PartBytes >= Bytes;
  }
  for (std::vector<FileId> &Part : Parts)
    sort(Part);
  return Parts;
}

} // namespace

std::vector<std::vector<FileId>> findParts(ArrayRef<ProgramFile> Files,
                                           MutableArrayRef<Links> Linked) {
  Splitter Split(Files, Linked);
  Split.joinNeighbours();
  Split.forgetMetNames();
  Split.joinByNames();
  Split.joinLibraries();
  Split.forgetMetNames();
  Split.recallOverloads();
  return Split.pack();
}

} // namespace wavelift

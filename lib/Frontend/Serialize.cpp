// One description of each struct's fields drives both writing and reading.
// Objects are numbered as they are first mentioned and stored in that order,
// so neither side recurses, and cycles need no care.

#include "Serialize.h"
#include "wavelift/Core/Bytes.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include <tuple>

using namespace llvm;

namespace wavelift {
namespace {

template <typename Archive> void describe(Archive &A, Type &T) {
  A.flags(T.IsSigned, T.IsConst, T.IsVolatile);
  A(T.Kind, T.Size, T.Element, T.Name, T.Arguments);
}

template <typename Archive> void describe(Archive &A, Variable &V) {
  A(V.Name, V.Key, V.Of, V.Class, V.IsDevice, V.Where, V.TypeRange, V.Extents,
    V.Init);
}

template <typename Archive> void describe(Archive &A, Node &N) {
  bool SpelledIsSite = N.Spelled == N.Site, NameIsSite = N.NameRange == N.Site;
  A.flags(N.IsConstant, N.SiteIsExact, SpelledIsSite, NameIsSite, N.HasErrors,
          N.IsImplicit, N.IsConstexprIf);
  A(N.Kind, N.Op, N.Value, N.FieldOffset, N.Of, N.Var, N.Callee, N.Name, N.Site,
    N.Children);
  A.unless(SpelledIsSite, N.Spelled, N.Site);
  A.unless(NameIsSite, N.NameRange, N.Site);
}

template <typename Archive> void describe(Archive &A, Function &F) {
  A.flags(F.IsKernel, F.IsDevice, F.IsHost, F.IsMethod, F.IsConstructor,
          F.IsVirtual, F.IsLambda, F.HasExternalLinkage, F.BodyIsSkipped,
          F.IsDependent);
  A(F.Name, F.Key, F.Pattern, F.MaxThreads, F.Where, F.ParameterListEnds,
    F.Returns, F.ReturnTypeRange, F.Parameters, F.Body);
}

template <typename Archive> void describe(Archive &A, NameBinding &B) {
  A(B.Where, B.IsUsers);
}

template <typename Archive> void describe(Archive &A, ParseProblem &P) {
  A(P.Where, P.Message);
}

template <typename Archive> void describe(Archive &A, UnitSyntax &U) {
  A(U.Failure, U.Functions, U.Globals, U.Bindings, U.Skipped, U.Errors,
    U.MissingHeaders);
  A.file(U.Main);
  A.files(U.Files);
}

template <typename T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T>;

/// The objects of one kind, by number, and how many have been described.
template <typename T> struct Pool {
  std::vector<T *> Objects;
  size_t Done = 0;
};

template <typename Derived> class Archive {
public:
  template <typename... Fields> void operator()(Fields &...Each) {
    (self().field(Each), ...);
  }

  void run(UnitSyntax &Unit) {
    describe(self(), Unit);
    while (drain<Function>() + drain<Variable>() + drain<Node>() +
           drain<Type>())
      ;
  }

protected:
  template <typename T> std::vector<T *> &objects() {
    return std::get<Pool<T>>(Pools).Objects;
  }

private:
  Derived &self() { return static_cast<Derived &>(*this); }

  template <typename T> size_t drain() {
    Pool<T> &Of = std::get<Pool<T>>(Pools);
    size_t Before = Of.Done;
    while (Of.Done < Of.Objects.size())
      describe(self(), *Of.Objects[Of.Done++]);
    return Of.Done - Before;
  }

  std::tuple<Pool<Function>, Pool<Variable>, Pool<Node>, Pool<Type>> Pools;
};

/// A mention of an object, a text or a file: Null, New, or First plus its
/// number.
enum Mention : uint64_t { Null, New, First };

class Writer : public Archive<Writer> {
public:
  explicit Writer(const SourceSet &Sources) : Sources(Sources) {}

  template <typename... Flags> void flags(Flags... Each) {
    uint64_t Bits = 0, Shift = 0;
    ((Bits |= uint64_t(Each) << Shift++), ...);
    Out.number(Bits);
  }
  void unless(bool IsSame, Range Value, Range) {
    if (!IsSame)
      field(Value);
  }
  void file(FileId File) {
    if (File == NoFile)
      Out.number(Null);
    else if (isNew(Files, File, Files.size()))
      Out.text(Sources[File].path());
  }
  void files(ArrayRef<FileId> List) {
    Out.number(List.size());
    for (FileId File : List)
      file(File);
  }

  template <Scalar T> void field(T Value) { Out.number(uint64_t(Value)); }
  /// The offset keeps -1 short.
  void field(int64_t Value) { Out.number(uint64_t(Value) + 1); }
  void field(Range Where) {
    file(Where.File);
    if (Where)
      Out.number(Where.Begin).number(Where.End - Where.Begin);
  }
  void field(StringRef Text) {
    if (Text.empty())
      Out.number(Null);
    else if (isNew(Texts, Text, Texts.size()))
      Out.text(Text);
  }
  void field(const std::string &Text) { Out.text(Text); }
  void field(const std::optional<std::string> &Text) {
    Out.number(Text.has_value()).text(Text.value_or(""));
  }
  template <typename T> void field(const T *Object) {
    if (!Object)
      Out.number(Null);
    else if (isNew(Numbers, Object, objects<T>().size()))
      objects<T>().push_back(const_cast<T *>(Object));
  }
  template <typename T> void field(ArrayRef<T> List) {
    Out.number(List.size());
    for (const T &Each : List)
      field(Each);
  }
  template <typename T> void field(const std::vector<T> &List) {
    field(ArrayRef(List));
  }
  void field(NameBinding Binding) { describe(*this, Binding); }
  void field(ParseProblem Problem) { describe(*this, Problem); }

  ByteWriter Out;

private:
  template <typename Map, typename Key>
  bool isNew(Map &Known, Key Which, size_t Next) {
    auto [Entry, Added] = Known.try_emplace(Which, Next);
    Out.number(Added ? uint64_t(New) : First + Entry->second);
    return Added;
  }

  const SourceSet &Sources;
  DenseMap<const void *, size_t> Numbers;
  DenseMap<StringRef, size_t> Texts;
  DenseMap<FileId, size_t> Files;
};

class Reader : public Archive<Reader> {
public:
  Reader(StringRef Bytes, const SourceSet &Sources, BumpPtrAllocator &Arena)
      : In(Bytes), Sources(Sources), Arena(Arena) {}

  template <typename... Flags> void flags(Flags &...Each) {
    uint64_t Bits = In.number();
    ((Each = Bits & 1, Bits >>= 1), ...);
  }
  void unless(bool IsSame, Range &Value, Range Other) {
    if (IsSame)
      Value = Other;
    else
      field(Value);
  }
  void file(FileId &File) {
    mention(File, Files, [&] {
      const SourceFile *Found = Sources.find(In.text());
      if (!Found)
        In.fail();
      return Found ? Found->id() : NoFile;
    });
  }
  void files(std::vector<FileId> &List) {
    List.resize(In.count());
    for (FileId &File : List)
      file(File);
  }

  template <Scalar T> void field(T &Value) { Value = T(In.number()); }
  void field(int64_t &Value) { Value = int64_t(In.number() - 1); }
  void field(Range &Where) {
    file(Where.File);
    if (Where) {
      Where.Begin = In.number();
      Where.End = Where.Begin + In.number();
    }
  }
  void field(StringRef &Text) {
    mention(Text, Texts, [&] { return In.text().copy(Arena); });
  }
  void field(std::string &Text) { Text = In.text(); }
  void field(std::optional<std::string> &Text) {
    bool IsSet = In.number();
    StringRef Value = In.text();
    if (IsSet)
      Text = Value;
  }
  template <typename T> void field(const T *&Object) {
    mention(Object, objects<T>(), [&] { return new (Arena) T; });
  }
  template <typename T> void field(ArrayRef<T> &List) {
    size_t Count = In.count();
    if (!Count)
      return;
    T *Items = Arena.Allocate<T>(Count);
    for (size_t I = 0; I < Count; ++I)
      field(*std::construct_at(Items + I));
    List = {Items, Count};
  }
  template <typename T> void field(std::vector<T> &List) {
    List.resize(In.count());
    for (T &Each : List)
      field(Each);
  }
  void field(NameBinding &Binding) { describe(*this, Binding); }
  void field(ParseProblem &Problem) { describe(*this, Problem); }

  void linkParents() {
    for (const Node *Parent : objects<Node>())
      for (const Node *Child : Parent->Children)
        if (Child)
          const_cast<Node *>(Child)->Parent = Parent;
  }

  ByteReader In;

private:
  /// Leaves \p Value alone for Null.
  template <typename T, typename Item, typename Maker>
  void mention(T &Value, std::vector<Item> &Known, Maker Make) {
    uint64_t Code = In.number();
    if (Code == New)
      Value = Known.emplace_back(Make());
    else if (Code >= First + Known.size())
      In.fail();
    else if (Code != Null)
      Value = Known[Code - First];
  }

  const SourceSet &Sources;
  BumpPtrAllocator &Arena;
  std::vector<StringRef> Texts;
  std::vector<FileId> Files;
};

} // namespace

std::string serialize(const UnitSyntax &Unit, const SourceSet &Sources) {
  Writer Archive(Sources);
  Archive.run(const_cast<UnitSyntax &>(Unit));
  return std::move(Archive.Out.Bytes);
}

std::optional<UnitSyntax> deserialize(StringRef Bytes,
                                      const SourceSet &Sources) {
  UnitSyntax Unit;
  Reader Archive(Bytes, Sources, Unit.Arena);
  Archive.run(Unit);
  if (Archive.In.failed())
    return std::nullopt;
  Archive.linkParents();
  return Unit;
}

} // namespace wavelift

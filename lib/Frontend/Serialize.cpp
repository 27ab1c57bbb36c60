// A syntax tree is a graph. Its objects, texts and files are numbered as they
// are first mentioned, and objects are stored in that order. So neither side
// recurses, and cycles need no care.

#include "Serialize.h"
#include "wavelift/Core/Archive.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include <tuple>

using namespace llvm;

namespace wavelift {

namespace {

/// The things of one kind that have been mentioned, by number.
template <typename T> struct Mentioned {
  std::vector<T> All;
  DenseMap<T, size_t> Numbers;
  /// For objects, how many have had their fields stored.
  size_t Done = 0;
};

template <typename Stream>
class SyntaxArchive : public Archive<SyntaxArchive<Stream>, Stream> {
  using Base = Archive<SyntaxArchive, Stream>;
  using Base::Bytes;
  using Base::Reads;

public:
  SyntaxArchive(Stream &Bytes, const SourceSet &Sources, UnitSyntax &Unit)
      : Base(Bytes), Sources(Sources), Unit(Unit) {}

  void run() {
    (*this)(Unit.Failure, Unit.Functions, Unit.Globals, Unit.Bindings,
            Unit.Facts, Unit.Skipped, Unit.Errors, Unit.MissingHeaders);
    file(Unit.Main);
    Unit.Files.resize(count(Unit.Files.size()));
    for (FileId &Each : Unit.Files)
      file(Each);
    while (drain<Function>() + drain<Variable>() + drain<Node>() +
           drain<Type>())
      ;
  }
  ArrayRef<const Node *> nodes() { return mentioned<const Node *>().All; }

  using Base::one;
  WAVELIFT_FIELDS(NameBinding, Where, IsUsers)
  WAVELIFT_FIELDS(ParseProblem, Where, Message, InvolvesToolkit)
  WAVELIFT_FIELDS(Fact, Kind, Where, Text, Parts, Numbers, IsPlain, IsHidden)
  WAVELIFT_FIELDS(Variable, Name, Key, Of, Class, IsDevice, Where, TypeRange,
                  Extents, Init)

  void one(Type &T) {
    flags(T.IsSigned, T.IsConst, T.IsVolatile);
    (*this)(T.Kind, T.Size, T.Element, T.Name, T.Arguments);
  }
  void one(Node &N) {
    bool SpelledIsSite = N.Spelled == N.Site,
         NameIsSite = N.NameRange == N.Site;
    flags(N.IsConstant, N.SiteIsExact, SpelledIsSite, NameIsSite, N.HasErrors,
          N.IsImplicit, N.IsConstexprIf, N.IsReal);
    (*this)(N.Kind, N.Op, N.Value, N.FieldOffset, N.Of, N.Var, N.Callee, N.Name,
            N.Site, N.Children);
    SpelledIsSite ? void(N.Spelled = N.Site) : one(N.Spelled);
    NameIsSite ? void(N.NameRange = N.Site) : one(N.NameRange);
  }
  void one(Function &F) {
    flags(F.IsKernel, F.IsDevice, F.IsHost, F.IsMethod, F.IsConstructor,
          F.IsVirtual, F.IsLambda, F.HasExternalLinkage, F.BodyIsSkipped,
          F.IsDependent, F.SuitsBothSides);
    (*this)(F.Name, F.Key, F.Pattern, F.MaxThreads, F.Where,
            F.ParameterListEnds, F.Returns, F.ReturnTypeRange, F.Parameters,
            F.Body);
  }
  /// The offset keeps -1 short.
  void one(int64_t &Value) {
    uint64_t Stored = uint64_t(Value) + 1;
    one(Stored);
    Value = int64_t(Stored - 1);
  }
  void one(Range &Where) {
    file(Where.File);
    if (!Where)
      return;
    uint32_t Size = Where.End - Where.Begin;
    (*this)(Where.Begin, Size);
    Where.End = Where.Begin + Size;
  }
  void one(StringRef &Text) {
    mention(Text, Text.empty(), [&] {
      Base::one(Text);
      if constexpr (Reads)
        Text = Text.copy(Unit.Arena);
    });
  }
  template <typename T> void one(const T *&Object) {
    mention(Object, !Object, [&] {
      if constexpr (Reads)
        Object = new (Unit.Arena) T;
    });
  }
  template <typename T> void one(ArrayRef<T> &List) {
    if (size_t Count = count(List.size()); Reads && Count != 0) {
      T *Items = Unit.Arena.Allocate<T>(Count);
      std::uninitialized_value_construct_n(Items, Count);
      List = {Items, Count};
    }
    for (const T &Each : List)
      one(const_cast<T &>(Each));
  }

private:
  template <typename T> Mentioned<T> &mentioned() {
    return std::get<Mentioned<T>>(Tables);
  }

  size_t count(size_t Written) {
    if constexpr (Reads)
      return Bytes.count();
    else
      Bytes.number(Written);
    return Written;
  }

  template <typename... Flags> void flags(Flags &...Each) {
    uint64_t Bits = 0, Shift = 0;
    ((Bits |= uint64_t(Each) << Shift++), ...);
    one(Bits);
    ((Each = Bits & 1, Bits >>= 1), ...);
  }

  /// Stores nothing for a value that \p IsNull, and a number for one that is
  /// known. \p Introduce stores a new one.
  template <typename T, typename Callback>
  void mention(T &Value, bool IsNull, Callback Introduce) {
    enum : uint64_t { Null, New, First };
    Mentioned<T> &Known = mentioned<T>();
    uint64_t Code = Null;
    if (!Reads && !IsNull) {
      auto [Entry, IsNew] = Known.Numbers.try_emplace(Value, Known.All.size());
      Code = IsNew ? uint64_t(New) : First + Entry->second;
    }
    one(Code);
    if (Code == New) {
      Introduce();
      Known.All.push_back(Value);
    } else if constexpr (Reads) {
      if (Code >= First + Known.All.size())
        Bytes.fail();
      else if (Code != Null)
        Value = Known.All[Code - First];
    }
  }

  /// By its path, since its number differs from run to run.
  void file(FileId &File) {
    mention(File, File == NoFile, [&] {
      StringRef Path = Reads ? "" : StringRef(Sources[File].path());
      Base::one(Path);
      if constexpr (Reads) {
        const SourceFile *Found = Sources.find(Path);
        File = Found ? Found->id() : NoFile;
        if (!Found)
          Bytes.fail();
      }
    });
  }

  template <typename T> size_t drain() {
    Mentioned<const T *> &Objects = mentioned<const T *>();
    size_t Before = Objects.Done;
    while (Objects.Done < Objects.All.size())
      one(*const_cast<T *>(Objects.All[Objects.Done++]));
    return Objects.Done - Before;
  }

  const SourceSet &Sources;
  UnitSyntax &Unit;
  std::tuple<Mentioned<const Function *>, Mentioned<const Variable *>,
             Mentioned<const Node *>, Mentioned<const Type *>,
             Mentioned<StringRef>, Mentioned<FileId>>
      Tables;
};

} // namespace

std::string serialize(const UnitSyntax &Unit, const SourceSet &Sources) {
  ByteWriter Bytes;
  SyntaxArchive(Bytes, Sources, const_cast<UnitSyntax &>(Unit)).run();
  return std::move(Bytes.Bytes);
}

std::optional<UnitSyntax> deserialize(StringRef Text,
                                      const SourceSet &Sources) {
  UnitSyntax Unit;
  ByteReader Bytes(Text);
  SyntaxArchive Read(Bytes, Sources, Unit);
  Read.run();
  if (Bytes.failed())
    return std::nullopt;
  for (const Node *Parent : Read.nodes())
    for (const Node *Child : Parent->Children)
      if (Child)
        const_cast<Node *>(Child)->Parent = Parent;
  return Unit;
}

} // namespace wavelift

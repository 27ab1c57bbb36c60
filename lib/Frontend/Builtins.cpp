// A stand-in accepts whatever valid code could do with the real declaration,
// and loses every overload resolution against one of the user's.

#include "Builtins.h"
#include "wavelift/ApiMap/Intrinsics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace wavelift {
namespace {

bool isNamePart(char C) { return isAlnum(C) || C == '_'; }

/// The length of the comment or the one-line literal that opens \p Text, or 1.
size_t lengthOfNonName(StringRef Text) {
  if (Text.starts_with("//"))
    return std::min(Text.find('\n'), Text.size());
  if (Text.starts_with("/*"))
    return std::min(Text.find("*/", 2), Text.size() - 2) + 2;
  if (Text.front() != '"' && Text.front() != '\'')
    return 1;
  for (size_t I = 1; I < Text.size() && Text[I] != '\n'; ++I) {
    if (Text[I] == Text.front())
      return I + 1;
    I += Text[I] == '\\';
  }
  return 1;
}

/// Calls \p Visit with each identifier and the text that follows it.
template <typename Callback> void forEachName(StringRef Text, Callback Visit) {
  while (!Text.empty()) {
    char First = Text.front();
    if (!isNamePart(First)) {
      bool MayOpen = First == '/' || First == '"' || First == '\'';
      Text = Text.drop_front(MayOpen ? lengthOfNonName(Text) : 1);
      continue;
    }
    size_t Size = 1;
    while (Size < Text.size() && isNamePart(Text[Size]))
      ++Size;
    if (!isDigit(First))
      Visit(Text.take_front(Size), Text.drop_front(Size));
    Text = Text.drop_front(Size);
  }
}

/// Calls \p Visit with the columns of each row of a table in builtin/.
void forEachRow(StringRef Table,
                function_ref<void(ArrayRef<StringRef>)> Visit) {
  MemoryBufferRef Text(*findEmbedded(builtinFiles(), Table), Table);
  for (line_iterator Line(Text, true, '#'); !Line.is_at_end(); ++Line) {
    SmallVector<StringRef> Columns;
    SplitString(*Line, Columns);
    Visit(Columns);
  }
}

/// A pattern may have one `*`.
bool matches(StringRef Pattern, StringRef Name) {
  auto [Prefix, Suffix] = Pattern.split('*');
  if (Prefix == Pattern)
    return Name == Pattern;
  return Name.consume_front(Prefix) && Name.ends_with(Suffix);
}

/// The return types of stand-in functions, by pattern; the first match counts.
ArrayRef<std::pair<StringRef, StringRef>> returnTypes() {
  static const auto Rows = [] {
    std::vector<std::pair<StringRef, StringRef>> Rows;
    forEachRow("returns.txt", [&](ArrayRef<StringRef> Columns) {
      for (StringRef Pattern : Columns.drop_front())
        Rows.emplace_back(Pattern, Columns.front());
    });
    return Rows;
  }();
  return Rows;
}

StringRef returnTypeOf(StringRef Function) {
  for (auto [Pattern, Type] : returnTypes())
    if (matches(Pattern, Function))
      return Type;
  return "int";
}

bool isType(NameKind Kind) {
  return is_contained(
      {NameKind::Record, NameKind::Enum, NameKind::Handle, NameKind::Scalar},
      Kind);
}

bool isFunction(const Usage &Use) {
  return Use.Kind == NameKind::Function ||
         (Use.Kind == NameKind::Macro && Use.IsCalled);
}

bool isGpuKeyword(StringRef Name) {
  if (Name.starts_with("__"))
    return Name.ends_with("_sync") || Name.starts_with("__sync") ||
           is_contained({"__global__", "__device__", "__shared__",
                         "__constant__", "__managed__"},
                        Name);
  return is_contained({"threadIdx", "blockIdx", "blockDim", "warpSize", "dim3"},
                      Name);
}

bool needsCxx20(StringRef Name, StringRef Rest) {
  if (Name == "include") {
    StringRef Header = Rest.ltrim().take_until([](char C) { return C == '>'; });
    return is_contained({"<bit", "<compare", "<concepts", "<numbers", "<ranges",
                         "<source_location", "<span"},
                        Header);
  }
  if (Name == "requires")
    return Rest.starts_with(" ") &&
           (!Rest.ltrim().take_while(isNamePart).empty() ||
            Rest.starts_with(" ("));
  return Name == "consteval" || Name == "constinit" ||
         (Name == "concept" && Rest.starts_with(" ") &&
          Rest.ltrim().drop_while(isNamePart).ltrim().starts_with("= "));
}

/// The part of C++'s library that the rest of an #include line asks for.
LibraryPart libraryPartOf(StringRef Rest) {
  Rest = Rest.ltrim(" \t");
  StringRef Name = Rest.substr(1).take_while(isNamePart);
  // These bring much of it with them.
  if (Name == "thrust" || Name == "cub" || Name == "hipcub" ||
      Name == "torch" || Name == "ATen" || Name == "c10")
    return LibraryPart::Common;
  if (!Rest.starts_with("<") ||
      !Rest.substr(Name.size() + 1).starts_with(">") ||
      Name.starts_with("cstd") ||
      is_contained({"cassert", "cfloat", "climits", "cmath", "cstring", "ctime",
                    "limits", "type_traits", "utility"},
                   Name))
    return LibraryPart::FromC;
  bool IsRare = is_contained(
      {"filesystem", "future", "ranges", "regex", "valarray", "variant"}, Name);
  return IsRare ? LibraryPart::Whole : LibraryPart::Common;
}

void declareFields(const std::set<StringRef> &Fields, raw_ostream &OS) {
  OS << "__WAVELIFT_FIELDS_BEGIN\n";
  for (StringRef Field : Fields)
    OS << formatv("#ifndef {0}\n#if __is_identifier({0})\n"
                  "__WAVELIFT_FIELD({0})\n#endif\n#endif\n",
                  Field);
  OS << "__WAVELIFT_FIELDS_END\n";
}

/// Names that differ only in a suffix such as `_t` are one type.
StringRef stemOf(StringRef Name) {
  for (StringRef Suffix : {"_t", "_st", "_enum", "_v1", "_v2", "XORWOW"})
    Name.consume_back(Suffix);
  return Name;
}

/// \p Stems has the first name that was declared for each stem.
raw_ostream &declareType(StringRef Name, const Usage &Use, StringRef Members,
                         StringMap<StringRef> &Stems, raw_ostream &OS) {
  if (Use.Kind == NameKind::Handle)
    return OS << formatv("typedef struct {0} *{1};\n",
                         Use.Tag.empty() ? "__" + Name.str() : Use.Tag.str(),
                         Name);
  if (Use.Kind == NameKind::Scalar)
    return OS << formatv("typedef unsigned long long {0};\n", Name);
  if (auto [First, IsNew] = Stems.try_emplace(stemOf(Name), Name); !IsNew)
    return OS << formatv("typedef {0} {1};\n", First->second, Name);
  if (Use.Kind == NameKind::Enum)
    return OS << formatv("__WAVELIFT_ENUM({0}, {1})\n", Name, Members);
  return OS << formatv("__WAVELIFT_RECORD({0})\n", Name);
}

} // namespace

std::optional<std::string> toolkitHeaderText(StringRef Name) {
  std::optional<std::string> Text;
  if (findHeader(Name) || isHipHeader(Name))
    Text.emplace();
  forEachRow("headers.txt", [&](ArrayRef<StringRef> Columns) {
    SmallVector<StringRef> Patterns;
    Columns.front().split(Patterns, ',');
    if (none_of(Patterns, [&](StringRef P) { return matches(P, Name); }))
      return;
    if (!Text)
      Text.emplace();
    for (StringRef Item : Columns.drop_front()) {
      auto [Macro, Value] = Item.split('=');
      if (Item.ends_with(".h"))
        *Text += formatv("#include \"/wavelift/builtin/{0}\"\n", Item);
      else
        *Text += formatv("#define {0} {1}\n", Macro, Value);
    }
  });
  if (Text)
    Text->insert(0, "#include \"/wavelift/builtin/runtime.h\"\n");
  return Text;
}

void Usage::merge(const Usage &Other) {
  Kind = Other.Kind;
  IsCalled |= Other.IsCalled;
  IsConverted |= Other.IsConverted;
  HasTemplateArguments |= Other.HasTemplateArguments;
  if (Tag.empty())
    Tag = Other.Tag;
  if (Enumeration.empty())
    Enumeration = Other.Enumeration;
}

ToolkitNames::ToolkitNames() {
  for (const EmbeddedFile &File : builtinFiles())
    if (File.Name.ends_with(".h") && !File.Name.starts_with("torch_"))
      forEachName(File.Text,
                  [&](StringRef Name, StringRef) { Declared.insert(Name); });
  auto Rank = [&](const NameEntry &Entry) {
    return std::pair(Declared.contains(Entry.Name), Entry.Library != "driver");
  };
  for (const NameEntry &Entry : allNames()) {
    // A target may also be a standard name, or a support header's.
    if (!Entry.Target.contains_insensitive("hip") &&
        !Entry.Target.starts_with("roc") && !Entry.Target.starts_with("miopen"))
      continue;
    const NameEntry *&Known = ByTarget[Entry.Target];
    if (!Known || Rank(Entry) > Rank(*Known))
      Known = &Entry;
  }
}

const NameEntry *ToolkitNames::entryOf(StringRef Name) const {
  const NameEntry *Entry = findName(Name);
  if (!Entry)
    Entry = ByTarget.lookup(Name);
  if (!Entry || Entry->Kind == NameKind::Member ||
      Entry->Kind == NameKind::Namespace)
    return nullptr;
  return Entry;
}

FileScan ToolkitNames::scan(StringRef Text) const {
  FileScan Scan;
  Scan.MentionsGpu = Text.contains("<<<");
  StringRef Last, BeforeLast;
  forEachName(Text, [&](StringRef Name, StringRef Rest) {
    StringRef Tag = BeforeLast == "struct" ? Last : "";
    StringRef Before = Text.take_front(Name.data() - Text.data());
    StringRef Scope = Before.ends_with("::") ? Last : "";
    BeforeLast = std::exchange(Last, Name);
    if (Before.ends_with(".") || Before.ends_with("->") ||
        Before.ends_with(".template "))
      Scan.Fields.insert(Name);
    Scan.Torch.add(Before, Name, Rest);
    if (Name.size() < 4)
      return;
    Scan.TestsPass |=
        Name == "__CUDA_ARCH__" || Name == "__HIP_DEVICE_COMPILE__";
    Scan.NeedsCxx20 |= needsCxx20(Name, Rest);
    Scan.NeedsTextureReferences |= (Name == "texture" || Name == "surface") &&
                                   Scope.empty() &&
                                   Rest.ltrim().starts_with("<");
    if (Name == "include")
      Scan.Library = std::max(Scan.Library, libraryPartOf(Rest));
    // The host's vector intrinsics, which would each cost another attempt.
    if (Name.starts_with("_mm") && Rest.starts_with("("))
      Scan.Undeclared[Name].merge({NameKind::Function, true});
    else if (Name.starts_with("_MM_") && !Rest.starts_with("("))
      Scan.Undeclared[Name].merge({NameKind::Enumerator});
    const NameEntry *Entry = entryOf(Name);
    Scan.MentionsGpu = Scan.MentionsGpu || Entry || isGpuKeyword(Name);
    if (!Entry || Declared.contains(Name))
      return;
    Rest = Rest.ltrim();
    if (Scan.Undeclared.contains(Scope) && Entry->Kind == NameKind::Enumerator)
      Scan.Undeclared[Name].Enumeration = Scope;
    Before = Before.rtrim();
    bool IsCompared = Before.ends_with("case") || Before.ends_with("==") ||
                      Before.ends_with("!=") || Rest.starts_with("==") ||
                      Rest.starts_with("!=");
    Scan.Undeclared[Name].merge(
        {Entry->Kind, Rest.starts_with("("), Rest.starts_with("<"),
         Rest.starts_with(";") ? Tag : "", "", !IsCompared});
  });
  // A host library that tests for the standard's features does without them.
  if (Scan.NeedsCxx20 && !Scan.MentionsGpu)
    Scan.NeedsCxx20 = !Text.contains("__cpp_") &&
                      !Text.contains("__has_include") &&
                      !Text.contains(" 202002");
  return Scan;
}

std::optional<NameKind> ToolkitNames::kindOfUndeclared(StringRef Name,
                                                       NameKind Seen) const {
  if (Declared.contains(Name))
    return std::nullopt;
  if (const NameEntry *Entry = entryOf(Name))
    return Entry->Kind;
  for (StringRef Prefix : {"hip",
                           "HIP",
                           "rocblas_",
                           "rocfft_",
                           "rocrand_",
                           "rocsolver_",
                           "rocsparse_",
                           "roctx",
                           "miopen",
                           "__hip_",
                           "__ockl_",
                           "__ocml_",
                           "__builtin_amdgcn_",
                           "__nv_",
                           "__nvvm_",
                           "omp_",
                           "_mm",
                           "_MM_",
                           "nvtx",
                           "nvml",
                           "NVML_",
                           "NVTX_"})
    if (Name.starts_with(Prefix) && Name != Prefix)
      return Seen;
  // Intrinsics are the only functions with such names.
  if (Seen == NameKind::Function && Name.starts_with("__") &&
      Name.lower() == Name)
    return Seen;
  return std::nullopt;
}

/// The CUDA type that a HIP type mirrors, if any.
StringRef ToolkitNames::mirrorOf(StringRef Name) const {
  const NameEntry *Mirrored = ByTarget.lookup(Name);
  return Mirrored && isType(Mirrored->Kind) && !Mirrored->Name.contains(':') &&
                 !findName(Name)
             ? Mirrored->Name
             : "";
}

void ToolkitNames::declareValue(StringRef Name, const Usage &Use,
                                unsigned Number, raw_ostream &OS) const {
  const NameEntry *Entry = entryOf(Name);
  if (isFunction(Use)) {
    OS << formatv("__WAVELIFT_{0}({1}, {2})\n",
                  Name.starts_with("__") ? "INTRINSIC" : "FUNCTION",
                  returnTypeOf(Name), Name);
    if (Use.HasTemplateArguments)
      OS << formatv("__WAVELIFT_TEMPLATE({0}, {1})\n", returnTypeOf(Name),
                    Name);
  } else if (Use.Kind == NameKind::Macro && Entry &&
             is_contained({"constants", "half"}, Entry->Library)) {
    OS << formatv("__WAVELIFT_REAL({0}, {1})\n",
                  Name.ends_with("_F") || Name.ends_with("16") ? "float"
                                                               : "double",
                  Name);
  } else if (Use.Kind == NameKind::Enumerator && Entry && !Use.IsConverted) {
    // To compare a constant that converts to anything, Clang would try it with
    // each pair of arithmetic types.
    OS << formatv("enum {{ {0} __WAVELIFT_STAND_IN = {1} };\n", Name, Number);
  } else {
    OS << formatv("__WAVELIFT_CONSTANT({0}, {1})\n", Name, Number);
  }
}

std::string ToolkitNames::declare(const Usages &Names,
                                  const std::set<StringRef> &Fields) const {
  Usages All = Names;
  auto Need = [&](StringRef Type, NameKind Kind) {
    if (!Type.empty() && !Declared.contains(Type))
      All.try_emplace(Type, Usage{Kind});
  };
  for (const auto &[Name, Use] : Names)
    if (isFunction(Use))
      Need(returnTypeOf(Name), NameKind::Enum);
    else
      Need(mirrorOf(Name), Use.Kind);

  std::string Text = "#include \"runtime.h\"\n";
  raw_string_ostream OS(Text);
  if (any_of(All, [](auto &Each) { return Each.first.starts_with("__"); }))
    OS << "#include \"half.h\"\n";
  if (any_of(All, [](auto &E) { return E.second.Kind == NameKind::Record; }))
    declareFields(Fields, OS);
  StringMap<StringRef> Stems;
  StringMap<std::string> Members;
  for (const auto &[Name, Use] : All)
    if (StringRef Owner = Use.Enumeration; !Owner.empty())
      Members[stemOf(mirrorOf(Owner).empty() ? Owner : mirrorOf(Owner))] +=
          (Name + " __WAVELIFT_STAND_IN, ").str();
  for (const auto &[Name, Use] : All)
    if (isType(Use.Kind) && mirrorOf(Name).empty())
      declareType(Name, Use, Members[stemOf(Name)], Stems,
                  OS << "#ifndef " << Name << '\n')
          << "#endif\n";
  // Distinct values keep `case` labels apart, also from the built-in ones.
  unsigned Number = 100000;
  for (const auto &[Name, Use] : All) {
    OS << "#ifndef " << Name << '\n';
    // The macro allows `struct NAME`. The typedef serves where the user's own
    // macros map CUDA's name back to HIP's.
    if (StringRef Mirror = mirrorOf(Name); !Mirror.empty())
      OS << formatv("typedef {0} {1};\n#define {1} {0}\n", Mirror, Name);
    else if (Name.starts_with("hipReadMode"))
      OS << formatv("#define {0} cuda{1}\n", Name, Name.drop_front(3));
    else if (!isType(Use.Kind) && Use.Enumeration.empty())
      declareValue(Name, Use, Number++, OS);
    OS << "#endif\n";
  }
  return Text;
}

bool isBoundName(StringRef Name) {
  return Name == "warpSize" || findName(Name) ||
         (Name.starts_with("__") && is_contained(warpIntrinsics(), Name));
}

} // namespace wavelift

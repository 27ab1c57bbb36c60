// A prelude takes three entries of a cache. The one under the key of its
// arguments holds the key of its list of dependencies, and the precompiled
// header is under the key after that. An installed prelude's list is stamped by
// text, because a package's headers have other dates on another machine.

#include "Preludes.h"
#include "Isolate.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace wavelift {

uint64_t hashOf(ArrayRef<EmbeddedFile> Files) {
  ByteWriter Key;
  for (const EmbeddedFile &File : Files)
    Key.text(File.Name).number(xxh3_64bits(File.Text));
  return Key.hash();
}

bool Preludes::isCurrent(uint64_t Dependencies) {
  auto [Known, IsNew] = Current.try_emplace(Dependencies, false);
  if (!IsNew)
    return Known->second;
  if (std::unique_ptr<MemoryBuffer> List = Installed.load(Dependencies))
    Known->second = Stamped.byText(List->getBuffer()) == List->getBuffer();
  else if (std::unique_ptr<MemoryBuffer> Cached = Store.load(Dependencies))
    Known->second = Stamped.areCurrent(Cached->getBuffer());
  return Known->second;
}

Prelude Preludes::load(const Cache &From, uint64_t Key) {
  Prelude Result;
  if (std::unique_ptr<MemoryBuffer> Link = From.load(Key))
    Result.Dependencies = ByteReader(Link->getBuffer()).number();
  if (Result.Dependencies && isCurrent(Result.Dependencies))
    Result.Precompiled = From.load(Result.Dependencies + 1);
  return Result;
}

Prelude Preludes::build(ArrayRef<std::string> Arguments,
                        const ByteWriter &Key) {
  TimeTraceScope Timer("precompile");
  auto Build = [&](size_t) {
    auto Files = makeIntrusiveRefCnt<FileView>(Input, Stamped);
    std::string Precompiled = precompile(Arguments, *Files);
    return ByteWriter().text(Files->dependencies()).text(Precompiled).Bytes;
  };
  Prelude Result;
  auto Keep = [&](size_t, const TaskOutcome &Out) {
    if (!Out.Failure.empty())
      return;
    ByteReader In(Out.Output);
    StringRef List = In.text(), Precompiled = In.text();
    Result = {MemoryBuffer::getMemBufferCopy(Precompiled),
              ByteWriter(Key).text(List).hash()};
    Current[Result.Dependencies] = Stamped.areCurrent(List);
    Store.store(Result.Dependencies, List);
    Store.store(Result.Dependencies + 1, Precompiled);
    Store.store(Key.hash(), ByteWriter().number(Result.Dependencies).Bytes);
  };
  // The limits are for the user's code.
  runIsolated(1, {1, {}, Input.Cancelled}, Build, Keep);
  return Result;
}

Prelude Preludes::get(const UnitParser &Parser, Language Of) {
  if (Of.Standard == Language::C)
    return {};
  std::vector<std::string> Arguments = Parser.preludeArguments(Of);
  ByteWriter Key;
  Key.text(clangVersion()).number(hashOf(builtinFiles()));
  for (const std::string &Argument : Arguments)
    Key.text(Argument);
  for (const Cache *From : {&Installed, &Store})
    if (Prelude Found = load(*From, Key.hash()); Found.Precompiled)
      return Found;
  return build(Arguments, Key);
}

bool precompileCommonPreludes(StringRef Folder) {
  SourceSet None;
  ParseInput Input{.Sources = &None, .CacheFolder = Folder.str()};
  Stamps Stamped(Input);
  UnitParser Parser(Input);
  auto Precompile = [&](LibraryPart Part) {
    Prelude Made =
        Preludes(Input, Stamped).get(Parser, {Language::Cxx17, Part});
    Cache Store(Input.CacheFolder);
    std::unique_ptr<MemoryBuffer> List = Store.load(Made.Dependencies);
    if (List)
      Store.store(Made.Dependencies, Stamped.byText(List->getBuffer()));
    return Made.Precompiled && List;
  };
  return Precompile(LibraryPart::FromC) && Precompile(LibraryPart::Common);
}

} // namespace wavelift

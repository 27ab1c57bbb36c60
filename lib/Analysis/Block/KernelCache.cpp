#include "KernelCache.h"
#include "wavelift/Core/Archive.h"

using namespace llvm;

namespace wavelift::lockstep {

template <typename Stream>
class KernelCache::FactArchive : public Archive<FactArchive<Stream>, Stream> {
  using Base = Archive<FactArchive, Stream>;
  using Base::Bytes;
  using Base::Reads;

public:
  FactArchive(Stream &Bytes, const KernelCache &Of) : Base(Bytes), Of(Of) {}

  using Base::one;
  WAVELIFT_FIELDS(Point, Statement, At)
  WAVELIFT_FIELDS(StatementFacts, Arrives, Diverges, DivergesForAll)
  WAVELIFT_FIELDS(CallPath, At, Calls)
  WAVELIFT_FIELDS(Cut, Where, AllPass, InEndedLoop)
  WAVELIFT_FIELDS(Conflict::Extent, Warps, Waves, Leaves, IsDistant)
  WAVELIFT_FIELDS(Conflict, First, Second, FirstWrites, SecondWrites, Among,
                  InOppositeArms, IsGlobal, Buffer, Cuts)
  WAVELIFT_FIELDS(PartialBarrier, Barrier, Root, Cause, Rival, SplitsWave)
  WAVELIFT_FIELDS(ProgressHazard, Kind, At, Other)
  WAVELIFT_FIELDS(Scenario, Root, Shape, IsGuess, RowIsGuess, WarpSize,
                  LockStepWidth, IsSampled, Sample, Divisor, Arguments,
                  Reopened)
  WAVELIFT_FIELDS(Unanalysed, Root, At, Reason)
  WAVELIFT_FIELDS(Narrowing, Thread, Gap, InEachWarp)
  WAVELIFT_FIELDS(BlockFacts, Scenarios, Statements, Conflicts, Barriers,
                  Hazards, SharedReads, SharedWrites, Failures)

  void one(const Node *&N) {
    if constexpr (Reads) {
      uint64_t Number = Bytes.number();
      IsWhole &= Number < Of.Nodes.size();
      N = IsWhole ? Of.Nodes[Number] : nullptr;
    } else {
      IsWhole &= Of.reaches(N);
      Bytes.number(Of.Numbers.lookup(N));
    }
  }
  void one(const Function *&F) {
    if constexpr (Reads)
      F = &Of.Root;
    IsWhole &= F == &Of.Root;
  }
  void one(StringRef &Text) {
    Base::one(Text);
    if constexpr (Reads)
      Text = Of.Code.keep(Text);
  }
  template <typename T> void one(DenseMap<const Node *, T> &Map) {
    viaList<std::pair<const Node *, T>>(Map);
  }
  void one(DenseSet<const Node *> &Set) { viaList<const Node *>(Set); }

  /// False once something has been met that an entry cannot name.
  bool IsWhole = true;

private:
  template <typename Item, typename Table> void viaList(Table &Items) {
    std::vector<Item> List(Items.begin(), Items.end());
    one(List);
    if constexpr (Reads)
      Items.insert(List.begin(), List.end());
  }

  const KernelCache &Of;
};

KernelCache::KernelCache(const Program &Code, const Function &Root)
    : Code(Code), Root(Root) {
  const UnitSyntax &Home = *Code.unitOf(Root).Syntax;
  ByteWriter Seen;
  Seen.number(toolIdentity()).number(Home.Fingerprint);
  Seen.number(find(Home.Functions, &Root) - Home.Functions.begin());
  SmallVector<const Node *> Pending = {Root.Body};
  auto Visit = [&](const Node &N) {
    Numbers[&N] = Nodes.size();
    Nodes.push_back(&N);
    if (N.Var)
      Pending.push_back(N.Var->Init);
    if (!N.Callee)
      return;
    // That a function has no definition counts too, since it may get one.
    const Function *Callee = Code.definitionOf(N.Callee);
    Seen.number(Callee ? Code.unitOf(*Callee).Syntax->Fingerprint : 0);
    Pending.push_back(Callee ? Callee->Body : nullptr);
  };
  while (!Pending.empty())
    if (const Node *Tree = Pending.pop_back_val(); !reaches(Tree))
      forEachNode(Tree, Visit);
  Key = Seen.hash();
}

BlockFacts KernelCache::factsOf(ArrayRef<std::vector<Scenario>> Proposed,
                                function_ref<BlockFacts()> Run) const {
  ByteWriter Name;
  for (std::vector<Scenario> Likely : Proposed)
    FactArchive<ByteWriter>(Name, *this)(Likely);
  uint64_t Entry = Name.number(Key).text("facts").hash();

  BlockFacts Facts;
  if (std::unique_ptr<MemoryBuffer> Stored = Code.cache().load(Entry)) {
    ByteReader Bytes(Stored->getBuffer());
    FactArchive<ByteReader> Read(Bytes, *this);
    Read(Facts);
    if (Read.IsWhole && !Bytes.failed())
      return Facts;
  }
  Facts = Run();
  ByteWriter Bytes;
  FactArchive<ByteWriter> Write(Bytes, *this);
  Write(Facts);
  if (Write.IsWhole && !Code.isCancelled())
    Code.cache().store(Entry, Bytes.Bytes);
  return Facts;
}

bool KernelCache::verdictOn(const Scenario &Setting, const Narrowings &Guards,
                            function_ref<bool()> Run) const {
  ByteWriter Name;
  FactArchive<ByteWriter> Add(Name, *this);
  Scenario Which = Setting;
  Add(Which);
  for (const Node *Statement : Nodes)
    if (auto Found = Guards.find(Statement); Found != Guards.end()) {
      Narrowing Guard = Found->second;
      Add(Statement, Guard);
    }
  if (!Add.IsWhole)
    return Run();
  uint64_t Entry = Name.number(Key).text("verdict").hash();
  if (std::unique_ptr<MemoryBuffer> Stored = Code.cache().load(Entry))
    return Stored->getBuffer() == "kept";
  bool Keeps = Run();
  if (!Code.isCancelled())
    Code.cache().store(Entry, Keeps ? "kept" : "changed");
  return Keeps;
}

} // namespace wavelift::lockstep

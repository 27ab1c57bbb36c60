#include "Ordering.h"
#include "llvm/ADT/STLExtras.h"
#include <sys/mman.h>

using namespace llvm;

namespace wavelift::sim::hip {

static constexpr uint64_t PageSize = DeviceMemory::PageSize;
static constexpr int Open = PROT_READ | PROT_WRITE;
/// Older uses of a page are forgotten.
static constexpr size_t MostPending = 8;

unsigned Ordering::newTrack() {
  Latest.push_back(0);
  Awaited.push_back(0);
  return Latest.size() - 1;
}

void Ordering::join(Clock &Into, const Clock &Other) const {
  for (auto [Track, Tick] : Other)
    if (Tick > Awaited[Track] && Tick > Into.lookup(Track))
      Into[Track] = Tick;
}

bool Ordering::isDone(const Activity &Earlier, const Clock &Known) const {
  return Earlier.Tick <=
         std::max(Awaited[Earlier.Track], Known.lookup(Earlier.Track));
}

static std::string verbOf(Touch How) {
  return How == Touch::Keep ? "uses" : "writes";
}

static std::string placeOf(const Activity &By, const Footprint::Part &Used) {
  std::string InKernel = Used.Site ? placeOfAccess(*Used.Site) : "";
  return InKernel.empty() ? By.Call.place() : InKernel;
}

static void addNotes(Report &Fault, const Activity &By, Touch How,
                     const Footprint::Part &Used) {
  Fault.Notes.push_back(
      {placeOf(By, Used),
       "the earlier " + By.Name + " " + verbOf(How) + " the memory here"});
  if (Used.Site)
    Fault.Notes.push_back({By.Call.place(), "it is launched here"});
}

std::vector<Race> Ordering::add(Activity Done, Footprint Used, Clock &Known,
                                bool HostWaits) {
  BusyTracks += Latest[Done.Track] == Awaited[Done.Track];
  Done.Tick = Known[Done.Track] = Latest[Done.Track] = ++Now;
  Done.Signals = Used.Signals;
  auto By = std::make_shared<const Activity>(std::move(Done));
  std::vector<Race> Faults;
  SmallVector<const Activity *> Met;
  for (auto &[Key, Part] : Used.Parts) {
    auto [Page, How] = Key;
    Part.Bytes.shrink();
    if (HostWaits && !Pages.contains(Page))
      continue;
    std::vector<Pending> &Uses = Pages[Page];
    for (const Pending &Earlier : Uses) {
      if (isDone(*Earlier.By, Known) || !conflict(How, Earlier.How) ||
          (Earlier.By->Signals && Used.Polls) ||
          is_contained(Met, Earlier.By.get()) ||
          !Part.Bytes.meets(Earlier.Used.Bytes))
        continue;
      Met.push_back(Earlier.By.get());
      Report Fault{
          "missing-sync",
          {placeOf(*By, Part), "this " + By->Name + " " + verbOf(How) +
                                   " memory that work in another stream may "
                                   "still be using; nothing makes it wait"}};
      if (Part.Site)
        Fault.Notes.push_back({By->Call.place(), "it is launched here"});
      addNotes(Fault, *Earlier.By, Earlier.How, Earlier.Used);
      Faults.push_back({std::move(Fault), Earlier.How == Touch::Keep});
    }
    erase_if(Uses, [&](const Pending &Earlier) {
      return isDone(*Earlier.By, {}) ||
             (isDone(*Earlier.By, Known) && Earlier.By != By &&
              (How == Touch::Change || How == Earlier.How) &&
              Part.Bytes.covers(Earlier.Used.Bytes));
    });
    if (Uses.size() == MostPending)
      Uses.erase(Uses.begin());
    Uses.push_back({By, How, std::move(Part)});
  }

  Protections Wanted;
  std::optional<Allocation> Home;
  for (auto [Page, How] : make_first_range(Used.Parts)) {
    if (HostWaits)
      break;
    if (!Home || !Home->contains(Page))
      Home = Memory.find(Page);
    if (Home && mayProtect(Page, *Home))
      Wanted[Page] = protectionOf(Page);
  }
  protect(Wanted);
  return Faults;
}

/// A system call fails on a protected page, and raises no signal. So a page is
/// left open where pending work ends in the midst of a large buffer, into whose
/// next part the program may well be reading a file.
bool Ordering::mayProtect(uint64_t Page, const Allocation &Home) const {
  constexpr uint64_t Small = 16 * PageSize;
  auto IsUsed = [&](uint64_t Other) {
    return !Home.contains(Other) || protectionOf(Other) != Open;
  };
  return Home.isHostVisible() && Home.Kind != MemoryKind::Registered &&
         (Home.Size <= Small || Pages.at(Page).back().Used.Bytes.isWhole() ||
          (IsUsed(Page - PageSize) && IsUsed(Page + PageSize)));
}

int Ordering::protectionOf(uint64_t Page) const {
  int Allowed = Open;
  if (auto Found = Pages.find(Page); Found != Pages.end())
    for (const Pending &Each : Found->second)
      if (!isDone(*Each.By, {}) && !Each.By->Signals)
        Allowed &= Each.How == Touch::Keep ? PROT_READ : PROT_NONE;
  return Allowed;
}

void Ordering::protect(const Protections &Wanted) {
  uint64_t Start = 0, End = 0;
  int Current = Open;
  // If the system has no room for another range, a fault goes unseen.
  auto Flush = [&] {
    mprotect(reinterpret_cast<void *>(Start), End - Start, Current);
  };
  for (auto [Page, Allowed] : Wanted) {
    auto Old = Protected.find(Page);
    if (Allowed == (Old == Protected.end() ? Open : Old->second))
      continue;
    if (Allowed == Open)
      Protected.erase(Old);
    else
      Protected[Page] = Allowed;
    if (Page != End || Allowed != Current) {
      if (End)
        Flush();
      Start = Page;
      Current = Allowed;
    }
    End = Page + PageSize;
  }
  if (End)
    Flush();
}

void Ordering::letHostWait(const Clock &For) {
  bool IsNews = false;
  for (auto [Track, Tick] : For)
    if (Tick > Awaited[Track]) {
      Awaited[Track] = Tick;
      BusyTracks -= Tick == Latest[Track];
      IsNews = true;
    }
  if (!IsNews)
    return;
  if (BusyTracks == 0)
    Pages.clear();
  Protections Wanted = Protected;
  for (auto &[Page, Allowed] : Wanted)
    Allowed |= protectionOf(Page);
  protect(Wanted);
}

std::optional<Report> Ordering::admitHost(uint64_t Address,
                                          const Clock &Known) {
  uint64_t Page = alignDown(Address, PageSize);
  auto Found = Protected.find(Page);
  // A fault on a page that may be read is a write.
  bool Writes = Found != Protected.end() && Found->second == PROT_READ;
  std::optional<Report> Fault;
  bool MindsWrites = false;
  if (auto Uses = Pages.find(Page);
      Found != Protected.end() && Uses != Pages.end())
    for (const Pending &Each : Uses->second) {
      if (Fault || isDone(*Each.By, Known) || Each.By->Signals ||
          !Each.Used.Bytes.has(Address % PageSize))
        continue;
      MindsWrites = true;
      if (Each.How == Touch::Keep && !Writes)
        continue;
      Fault = {"missing-sync",
               {HostTrace::take(true).place(),
                std::string("the host ") + (Writes ? "writes" : "uses") +
                    " memory that a stream may still be using; it has not "
                    "waited for the stream"}};
      addNotes(*Fault, *Each.By, Each.How, Each.Used);
    }
  int Allowed = MindsWrites && !Fault ? PROT_READ : Open;
  protect({{Page, Allowed}});
  mprotect(reinterpret_cast<void *>(Page), PageSize, Allowed);
  return Fault;
}

} // namespace wavelift::sim::hip

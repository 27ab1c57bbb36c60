#include "FileView.h"
#include "Isolate.h"
#include "ParseFixture.h"
#include "Serialize.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <unistd.h>
#include <utime.h>

using namespace llvm;
using testing::HasSubstr;
using testing::Optional;

namespace wavelift {
namespace {

using IsolationTest = ParseFixture;

TEST_F(IsolationTest, AFailureCostsOnlyItsOwnTask) {
#ifdef WAVELIFT_SANITIZE
  GTEST_SKIP() << "a sanitizer's allocator has its own way of running out";
#endif
  auto Task = [](size_t Index) -> std::string {
    if (Index == 0)
      raise(SIGSEGV);
    if (Index == 1)
      return std::string(size_t(1) << 30, 'x');
    for (volatile bool Spins = Index == 2; Spins;)
      ;
    return "whole";
  };
  std::vector<TaskOutcome> Outcomes(4);
  runIsolated(4, {2, {.CpuSeconds = 1, .MemoryMegabytes = 100}}, Task,
              [&](size_t I, TaskOutcome Out) { Outcomes[I] = std::move(Out); });
  EXPECT_THAT(Outcomes[0].Failure, HasSubstr("crashed"));
  EXPECT_THAT(Outcomes[1].Failure, HasSubstr("limit of 100 MB"));
  EXPECT_THAT(Outcomes[2].Failure, HasSubstr("limit of 1 s"));
  EXPECT_EQ(Outcomes[3].Failure, "");
  EXPECT_EQ(Outcomes[3].Output, "whole");
}

TEST_F(IsolationTest, ATaskIsNotBlamedForThoseBeforeIt) {
  // Each worker has its own copy.
  bool IsSpoilt = false;
  auto Task = [&](size_t) -> std::string {
    if (std::exchange(IsSpoilt, true))
      raise(SIGSEGV);
    return "whole";
  };
  std::vector<std::string> Outputs;
  runIsolated(3, {}, Task, [&](size_t, const TaskOutcome &Out) {
    Outputs.push_back(Out.Output + Out.Failure);
  });
  EXPECT_THAT(Outputs, testing::ElementsAre("whole", "whole", "whole"));
}

TEST_F(IsolationTest, EachTaskOfAWorkerHasTheWholeTimeLimit) {
  auto Task = [](size_t) {
    for (clock_t End = clock() + CLOCKS_PER_SEC * 2 / 5; clock() < End;)
      ;
    return std::to_string(getpid());
  };
  std::set<std::string> Workers;
  runIsolated(4, {1, {.CpuSeconds = 1}}, Task,
              [&](size_t, const TaskOutcome &Out) {
                EXPECT_EQ(Out.Failure, "");
                Workers.insert(Out.Output);
              });
  EXPECT_EQ(Workers.size(), 1U);
}

TEST_F(IsolationTest, LimitsMacroExpansion) {
  Input.Limits.MacroExpansions = 5000;
  std::string Text = "#define M0 ;\n";
  for (int I = 1; I < 40; ++I)
    Text += formatv("#define M{0} M{1} M{1}\n", I, I - 1);
  EXPECT_THAT(parse(Text + "M39").Failure, Optional(HasSubstr("5000 times")));
}

TEST_F(IsolationTest, LimitsInclusion) {
  for (int I = 1; I < 30; ++I)
    add(formatv("{0}.h", I),
        formatv("#include \"{0}.h\"\n#include \"{0}.h\"\n", I - 1));
  add("0.h", "");
  EXPECT_THAT(parse("#include \"29.h\"\n").Failure,
              Optional(HasSubstr("than the limit of 50000")));
}

TEST_F(IsolationTest, LimitsNesting) {
  Input.Limits.Depth = 50;
  std::string Sum = "n";
  for (int I = 0; I < 60; ++I)
    Sum += " + n";
  EXPECT_THAT(parse("int f(int n) { return " + Sum + "; }").Failure,
              Optional(HasSubstr("limit of 50 levels")));
}

TEST_F(IsolationTest, CanBeCancelled) {
  std::atomic<bool> Cancelled = true;
  Input.Cancelled = &Cancelled;
  EXPECT_THAT(parse("int neverCached;").Failure,
              Optional(HasSubstr("cancelled")));
}

TEST_F(IsolationTest, BytesThatAreCutShortAreRefused) {
  std::string Bytes =
      serialize(parse("int f(int n) { return n + 1; }"), Sources);
  EXPECT_EQ(dump(*deserialize(Bytes, Sources), Sources), all());
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_FALSE(deserialize(StringRef(Bytes).take_front(Size), Sources))
        << Size;
}

/// C needs no precompiled header, so each of these can have a cache of its own.
class CacheTest : public ParseFixture {
protected:
  void SetUp() override {
    ASSERT_FALSE(sys::fs::createUniqueDirectory("wavelift-test", Folder));
    Input.CacheFolder = (Folder + "/cache").str();
    Job.HasDeviceCode = false;
    Job.Flags = {("-I" + Folder).str()};
  }
  void TearDown() override {
    EXPECT_FALSE(sys::fs::remove_directories(Folder));
  }
  static void write(const Twine &Path, StringRef Text) {
    std::error_code Error;
    raw_fd_ostream(Path.str(), Error) << Text;
    ASSERT_FALSE(Error);
  }
  /// A run that is cancelled can be answered only from the cache.
  bool isCached() {
    std::atomic<bool> Cancelled = true;
    Input.Cancelled = &Cancelled;
    bool IsHit = !reparse().Failure;
    Input.Cancelled = nullptr;
    return IsHit;
  }

  SmallString<128> Folder;
};

TEST_F(CacheTest, FollowsHeadersOutsideTheProject) {
  parse("#include <size.h>\nint n = SIZE;", "a.c");
  EXPECT_THAT(all(), HasSubstr("missing"));
  EXPECT_TRUE(isCached());
  write(Folder + "/size.h", "#define SIZE 7\n");
  EXPECT_FALSE(isCached());
  reparse();
  EXPECT_EQ(all(), "variable n: 7\n");
  Job.Flags.emplace_back("-DOTHER");
  EXPECT_FALSE(isCached());
}

TEST_F(CacheTest, StampsByTextHoldAtAnotherDate) {
  std::string Header = (Folder + "/size.h").str();
  std::string Absent = (Folder + "/absent.h").str();
  write(Header, "7");
  Stamps First(Input);
  First.of(Header);
  First.of(Absent);
  std::string List = First.byText(First.onDisk());
  auto Holds = [&] { return Stamps(Input).byText(List) == List; };

  utimbuf Earlier{1000, 1000};
  ASSERT_EQ(utime(Header.c_str(), &Earlier), 0);
  EXPECT_FALSE(Stamps(Input).areCurrent(First.onDisk()));
  EXPECT_TRUE(Holds());
  write(Header, "8");
  EXPECT_FALSE(Holds());
  write(Header, "7");
  write(Absent, "");
  EXPECT_FALSE(Holds());
}

TEST_F(CacheTest, ACorruptEntryIsAMiss) {
  parse("int n = 1;", "a.c");
  std::error_code Error;
  for (sys::fs::directory_iterator Entry(Input.CacheFolder, Error), End;
       Entry != End; Entry.increment(Error))
    write(Entry->path(), "no longer what was stored");
  EXPECT_FALSE(isCached());
  reparse();
  EXPECT_EQ(all(), "variable n: 1\n");
  EXPECT_TRUE(isCached());
}

} // namespace
} // namespace wavelift

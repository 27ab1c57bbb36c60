#include "Messages.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace wavelift {

static constexpr size_t MostNotes = 6;

/// Without colours, which some projects force.
static std::vector<std::string> linesOf(StringRef Text) {
  static const Regex Colour("\033\\[[0-9;]*[mK]");
  std::vector<std::string> Lines;
  for (StringRef Each : split(Text, '\n')) {
    std::string &Line = Lines.emplace_back(Each.rtrim());
    while (Colour.match(Line))
      Line = Colour.sub("", Line);
  }
  return Lines;
}

static Finding error(StringRef Rule, Range Where, const Twine &Message) {
  return {.Rule = Rule.str(),
          .Severity = Level::Error,
          .Where = Where,
          .Message = Message.str()};
}

std::vector<Finding> readErrors(StringRef Text, StringRef Folder,
                                StringRef Rule, const Origins &Places) {
  static const Regex Message(
      "^([^ ].*): (fatal error|error|note|warning): (.*)");
  static const Regex Before(
      "^(In file included from| +from) (.*)[:,]$|^([^ ].*):   required from");
  static const Regex Kind("^(.*) \\[([a-z-]+)\\]$");
  std::vector<Finding> Found;
  // The project's line that the lines before a message have named.
  Range Context;
  bool IsInError = false;
  for (const std::string &Line : linesOf(Text)) {
    SmallVector<StringRef> Parts;
    if (Before.match(Line, &Parts)) {
      if (Range Where = Places.find(Parts[Parts[2].empty() ? 3 : 2], Folder))
        Context = Where;
    } else if (IsInError && Line.starts_with("  in kernel ")) {
      Found.back().note({}, StringRef(Line).ltrim());
    } else if (Message.match(Line, &Parts)) {
      StringRef Place = Parts[1], Words = Parts[3];
      Range Where = Places.find(Place, Folder);
      if (Parts[2] != "note")
        IsInError =
            Parts[2] != "warning" && !Words.starts_with("too many errors");
      if (!IsInError)
        continue;
      if (Parts[2] == "note") {
        Finding &Last = Found.back();
        if (Where && Last.Notes.size() < MostNotes)
          Last.note(Where, Words);
        continue;
      }
      bool HasKind = Rule != "compile" && Kind.match(Words, &Parts);
      Finding &New = Found.emplace_back(error(HasKind ? Parts[2] : Rule,
                                              Where ? Where : Context,
                                              HasKind ? Parts[1] : Words));
      if (!Where && Place.contains(':'))
        New.note({}, "the error is at " + Place);
    }
  }
  for (Finding &Each : Found)
    if (auto Own = find_if(Each.Notes,
                           [](const Note &Aside) { return bool(Aside.Where); });
        Own != Each.Notes.end() &&
        (!Each.Where ||
         StringRef(Each.Notes.front().Message).starts_with("the error is at ")))
      Each.Where = Own->Where;
  return Found;
}

std::vector<Finding> readLinkErrors(StringRef Text, StringRef Folder,
                                    const Origins &Places) {
  // GNU ld puts the place first, and lld on a later line.
  static const Regex Gnu("^([^:]*ld[^:/]*: )?(.*): ((undefined "
                         "reference|multiple definition) .*)");
  static const Regex Other(
      "^[^: ]*(ld|clang[^: ]*|g\\+\\+|gcc): (error: (.*)|(cannot .*))");
  static const Regex Reference(
      "^>>> (referenced by|defined at) (.*\\((/.*)\\)|.*)$");
  std::vector<Finding> Found;
  for (const std::string &Line : linesOf(Text)) {
    SmallVector<StringRef> Parts;
    if (Gnu.match(Line, &Parts))
      Found.push_back(error("link",
                            Places.find(Parts[2].split(":(").first, Folder),
                            Parts[3].split("; ").first));
    else if (Other.match(Line, &Parts) &&
             !StringRef(Line).contains("command failed"))
      Found.push_back(error("link", {}, Parts[3] + Parts[4]));
    else if (!Found.empty() && !Found.back().Where &&
             Reference.match(Line, &Parts))
      Found.back().Where = Places.find(Parts[Parts[3].empty() ? 2 : 3], Folder);
  }
  return Found;
}

std::vector<Finding> readBuildErrors(StringRef Text, StringRef Folder,
                                     const Origins &Places) {
  static const Regex CMake("^CMake Error( at (.*) \\(.*\\)| in (.*))?:(.*)");
  static const Regex Make(
      "^(make(\\[[0-9]+\\])?|(.*:[0-9]+)): \\*\\*\\* ([^[].*)");
  static const Regex Caller("^  (.*:[0-9]+) \\(.*\\)$");
  std::vector<Finding> Found;
  bool IsInMessage = false;
  for (const std::string &Line : linesOf(Text)) {
    SmallVector<StringRef> Parts;
    if (Make.match(Line, &Parts) && !Parts[4].starts_with("Waiting")) {
      Found.push_back(error("build", Places.find(Parts[3], Folder), Parts[4]));
    } else if (CMake.match(Line, &Parts)) {
      Found.push_back(
          error("build", Places.find(Parts[Parts[2].empty() ? 3 : 2], Folder),
                Parts[4].trim()));
      IsInMessage = true;
    } else if (!Found.empty() && Caller.match(Line, &Parts)) {
      if (!Found.back().Where)
        Found.back().Where = Places.find(Parts[1], Folder);
    } else if (IsInMessage && Line.starts_with("  ")) {
      std::string &Message = Found.back().Message;
      (Message += Message.empty() ? "" : " ") += StringRef(Line).trim();
    } else {
      IsInMessage &= Line.empty();
    }
  }
  return Found;
}

Finding failureWithLog(StringRef Rule, const Twine &Message, StringRef Log) {
  Finding Failure = error(Rule, {}, Message);
  std::vector<std::string> Lines = linesOf(Log);
  erase(Lines, "");
  for (const std::string &Line : ArrayRef(Lines).take_back(MostNotes))
    Failure.note({}, StringRef(Line).take_front(300));
  return Failure;
}

} // namespace wavelift

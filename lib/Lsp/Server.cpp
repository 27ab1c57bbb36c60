// Handles messages one at a time, in order. Diagnostics are brought up to date
// whenever no message waits, so a burst of edits costs one analysis.

#include "wavelift/Lsp/Server.h"
#include "CodeActions.h"
#include "Connection.h"
#include "Diagnostics.h"
#include "Hover.h"
#include "Protocol.h"
#include "wavelift/Core/EditRuns.h"
#include "wavelift/Core/Positions.h"
#include "llvm/Support/FormatVariadic.h"
#include <variant>

using namespace llvm;

namespace wavelift::lsp {
namespace {

using Answer = std::variant<json::Value, Failure>;

Answer nothing() { return json::Value(nullptr); }
Answer invalid(StringRef Why) {
  return Failure{ErrorCode::InvalidParams, Why.str()};
}
Answer failure(Error Problem) {
  return Failure{ErrorCode::RequestFailed, toString(std::move(Problem))};
}

class Server {
public:
  Server(std::FILE *In, raw_ostream &Out, const ServerOptions &Options)
      : Options(Options), Editor(In, Out, Options.IsTranscript) {}
  bool run();

private:
  void handleRequest(const Message &Request);
  Answer answer(StringRef Method, Field Params);
  Answer initialize(Field Params);
  Answer hover(Field Params);
  Answer codeAction(Field Params);
  Answer executeCommand(Field Params);
  Answer portProject(const Document &Open);

  void handleNotification(StringRef Method, Field Params);
  void change(Document &Open, Field Params);

  /// Analyses the document and publishes its diagnostics, if it is stale.
  void refresh(Document &Open);
  /// The document, up to date; null if it is not open or not analysed.
  const Document *analysed(Field Uri);
  void publish(const Document &Open, json::Array Diagnostics);

  const ServerOptions &Options;
  Connection Editor;
  Workspace Files;
  ClientAbilities Client;
  enum { Starting, Running, ShutDown } State = Starting;
};

void Server::publish(const Document &Open, json::Array Diagnostics) {
  Editor.notify("textDocument/publishDiagnostics",
                json::Object{{"uri", Open.Uri},
                             {"version", Open.Version},
                             {"diagnostics", std::move(Diagnostics)}});
}

void Server::refresh(Document &Open) {
  if (!Open.IsStale)
    return;
  Files.analyse(Open, Editor.interrupted());
  if (!Open.IsStale)
    publish(Open, diagnosticsOf(Files, Open));
}

const Document *Server::analysed(Field Uri) {
  Document *Open = Files.find(Uri.string().value_or(""));
  if (Open)
    refresh(*Open);
  return Open && !Open->IsStale && Open->source() ? Open : nullptr;
}

Answer Server::initialize(Field Params) {
  State = Running;
  Files.addFolder(Params["rootUri"].string().value_or(""));
  for (Field Folder : Params["workspaceFolders"].items())
    Files.addFolder(Folder["uri"].string().value_or(""));
  Field Edits = Params["capabilities"]["workspace"]["workspaceEdit"];
  Client.CreatesFiles = Edits["resourceOperations"].lists("create");
  Client.ChecksVersions =
      Client.CreatesFiles || Edits["documentChanges"].isTrue();

  constexpr int Incremental = 2;
  json::Object Offers{
      {"positionEncoding", "utf-16"},
      {"textDocumentSync", json::Object{{"openClose", true},
                                        {"change", Incremental},
                                        {"save", true}}},
      {"hoverProvider", true},
      {"codeActionProvider",
       json::Object{
           {"codeActionKinds", json::Array{"quickfix", "refactor.rewrite"}}}},
      {"executeCommandProvider",
       json::Object{
           {"commands", json::Array{PortProjectCommand, AddSupportCommand}}}},
      {"workspace",
       json::Object{
           {"workspaceFolders", json::Object{{"supported", true},
                                             {"changeNotifications", true}}}}}};
  return json::Object{
      {"capabilities", std::move(Offers)},
      {"serverInfo",
       json::Object{{"name", "wavelift"}, {"version", Options.Version}}}};
}

Answer Server::hover(Field Params) {
  if (!Params["textDocument"]["uri"].string())
    return invalid("the document is missing");
  const Document *Open = analysed(Params["textDocument"]["uri"]);
  if (!Open)
    return nothing();
  std::optional<uint32_t> Offset = Params["position"].offsetIn(*Open->source());
  return Offset ? hoverAt(*Open, *Offset)
                : invalid("the position is malformed");
}

Answer Server::codeAction(Field Params) {
  if (!Params["textDocument"]["uri"].string())
    return invalid("the document is missing");
  const Document *Open = analysed(Params["textDocument"]["uri"]);
  if (!Open)
    return json::Array();
  std::optional<Range> Selection = Params["range"].rangeIn(*Open->source());
  if (!Selection)
    return invalid("the range is malformed");
  std::vector<StringRef> Kinds;
  for (Field Kind : Params["context"]["only"].items())
    Kinds.push_back(Kind.string().value_or(""));
  // Or the editor would show its light bulb wherever the cursor rests.
  constexpr int Automatic = 2;
  if (Kinds.empty() && Selection->empty() &&
      Params["context"]["triggerKind"].integer() == Automatic)
    Kinds = {"quickfix"};
  return codeActionsAt(Files, *Open, *Selection, Kinds, Client);
}

Answer Server::portProject(const Document &Open) {
  Expected<Project> Whole = Files.analyseProject(Open, Editor.interrupted());
  if (!Whole)
    return failure(Whole.takeError());
  const Port &Result = Whole->port();
  std::vector<GeneratedFile> NewFiles =
      missingFiles(Files, Result, Result.Applied.Files);
  GeneratedUpdates Updates = updateGeneratedFiles(Files, Result);
  if (Error Problem = prepareFiles(NewFiles, Client))
    return failure(std::move(Problem));
  if (!Result.Applied.Edits.empty() || !NewFiles.empty() ||
      !Updates.Changed.empty())
    Editor.request(
        "workspace/applyEdit",
        json::Object{
            {"label", "Port project to HIP"},
            {"edit", workspaceEditOf(Files, Result, Result.Applied.Edits,
                                     NewFiles, Client, Updates.Changed)}});

  size_t Errors =
      std::ranges::count(Result.Findings, Level::Error, &Finding::Severity);
  std::string Text =
      formatv("Files changed: {0}. Files added: {1}.",
              splitByFile(Result.Applied.Edits).size() + Updates.Changed.size(),
              NewFiles.size());
  if (Errors)
    Text += formatv(" Errors left: {0}; `wavelift check` lists them.", Errors)
                .str();
  if (!Updates.Kept.empty())
    Text += " Not updated, because of hand edits: " + join(Updates.Kept, ", ") +
            ".";
  constexpr int Warning = 2, Info = 3;
  Editor.notify(
      "window/showMessage",
      json::Object{{"type", Errors || !Updates.Kept.empty() ? Warning : Info},
                   {"message", Text}});
  return nothing();
}

Answer Server::executeCommand(Field Params) {
  std::optional<StringRef> Name = Params["command"].string();
  if (Name != PortProjectCommand && Name != AddSupportCommand)
    return invalid("there is no such command");
  std::vector<Field> Arguments = Params["arguments"].items();
  const Document *Open =
      Arguments.empty() ? nullptr
                        : Files.find(Arguments.front().string().value_or(""));
  if (!Open)
    return invalid("the first argument must be the URI of an open source");
  if (Name == PortProjectCommand)
    return portProject(*Open);
  // The editor may save at once, so this must not wait for a new analysis.
  if (!Open->Analysis)
    return invalid("no action has been offered for this source");
  std::vector<std::string> Headers;
  for (Field Each : drop_begin(Arguments))
    Headers.emplace_back(Each.string().value_or(""));
  if (Error Problem = addSupport(Files, *Open, Headers, Client))
    return failure(std::move(Problem));
  return nothing();
}

Answer Server::answer(StringRef Method, Field Params) {
  if (State == Starting && Method == "initialize")
    return initialize(Params);
  if (State == Starting)
    return Failure{ErrorCode::ServerNotInitialized, "initialize comes first"};
  if (State == ShutDown || Method == "initialize")
    return Failure{ErrorCode::InvalidRequest,
                   "it is too late for this request"};
  if (Method == "textDocument/hover")
    return hover(Params);
  if (Method == "textDocument/codeAction")
    return codeAction(Params);
  if (Method == "workspace/executeCommand")
    return executeCommand(Params);
  if (Method != "shutdown")
    return Failure{ErrorCode::MethodNotFound, "unknown method " + Method.str()};
  // A script that sends all its messages at once still gets its diagnostics.
  for (Document *Open; !Editor.interrupted() && (Open = Files.nextStale());)
    refresh(*Open);
  State = ShutDown;
  return nothing();
}

void Server::handleRequest(const Message &Request) {
  if (Request.Refusal)
    return Editor.refuse(*Request.Id, *Request.Refusal);
  Answer Result = answer(Request.Method, Field(&Request.Params));
  // A command that has been carried out is not to be called cancelled.
  bool IsDone = Request.Method == "workspace/executeCommand" &&
                std::holds_alternative<json::Value>(Result);
  if (Editor.interrupted() && !IsDone)
    Result = Failure{ErrorCode::RequestCancelled, "cancelled"};
  if (auto *Why = std::get_if<Failure>(&Result))
    return Editor.refuse(*Request.Id, *Why);
  Editor.reply(*Request.Id, std::get<json::Value>(std::move(Result)));
}

void Server::change(Document &Open, Field Params) {
  for (Field Change : Params["contentChanges"].items()) {
    std::optional<StringRef> Text = Change["text"].string();
    if (Text && !Change["range"].isPresent()) {
      Open.Text = *Text;
    } else if (Text) {
      SourceFile Old(0, Open.Path, Open.Text, Encoding::Bytes);
      if (std::optional<Range> Where = Change["range"].rangeIn(Old))
        Open.Text.replace(Where->Begin, Where->End - Where->Begin, *Text);
    }
  }
  Open.Version =
      Params["textDocument"]["version"].integer().value_or(Open.Version);
  Files.invalidate(Open.Path);
}

void Server::handleNotification(StringRef Method, Field Params) {
  Field Item = Params["textDocument"];
  StringRef Uri = Item["uri"].string().value_or("");
  Document *Open = Files.find(Uri);
  if (Method == "textDocument/didOpen") {
    Files.open(Uri, Item["text"].string().value_or(""),
               Item["version"].integer().value_or(0));
  } else if (Method == "textDocument/didChange" && Open) {
    change(*Open, Params);
  } else if (Method == "textDocument/didClose" && Open) {
    publish(*Open, {});
    Files.close(*Open);
  } else if (Method == "textDocument/didSave" ||
             Method.starts_with("workspace/didChange")) {
    for (Field Folder : Params["event"]["removed"].items())
      Files.removeFolder(Folder["uri"].string().value_or(""));
    for (Field Folder : Params["event"]["added"].items())
      Files.addFolder(Folder["uri"].string().value_or(""));
    // A header or the configuration may have changed on the disk.
    Files.invalidate();
  }
}

bool Server::run() {
  while (true) {
    for (Document *Open; State == Running && (Open = Files.nextStale()) &&
                         Editor.startIdleWork();)
      refresh(*Open);
    Message Next = Editor.receive();
    if (Next.Method == "exit")
      return State == ShutDown;
    if (Next.Id)
      handleRequest(Next);
    else if (State == Running)
      handleNotification(Next.Method, Field(&Next.Params));
  }
}

} // namespace

bool serve(std::FILE *In, raw_ostream &Out, const ServerOptions &Options) {
  return Server(In, Out, Options).run();
}

} // namespace wavelift::lsp

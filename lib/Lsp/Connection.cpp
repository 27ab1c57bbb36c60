// LLVM's transport frames the input. Its dispatcher is not used, since it
// cannot answer a malformed message or see a cancellation while a request runs.

#include "Connection.h"
#include "wavelift/Core/Json.h"
#include "wavelift/Core/Positions.h"
#include "llvm/Support/LSP/Transport.h"

using namespace llvm;

namespace wavelift::lsp {

Connection::Connection(std::FILE *In, raw_ostream &Out, bool IsTranscript)
    : Out(Out), IsTranscript(IsTranscript), Reader([this, In] { read(In); }) {}

/// Nothing for the editor's answer to a request of ours.
static std::optional<Message> parseMessage(StringRef Text) {
  Expected<json::Value> Parsed = parseJson(Text);
  if (!Parsed)
    return Message{.Id = json::Value(nullptr),
                   .Refusal = Failure{ErrorCode::ParseError,
                                      toString(Parsed.takeError())}};
  json::Object Empty;
  json::Object &Body = Parsed->getAsObject() ? *Parsed->getAsObject() : Empty;
  Message New;
  if (const json::Value *Id = Body.get("id"))
    New.Id = *Id;
  if (std::optional<StringRef> Method = Body.getString("method")) {
    New.Method = *Method;
    New.Params = std::move(Body["params"]);
    return New;
  }
  if (Body.get("result") || Body.get("error"))
    return std::nullopt;
  New.Id = New.Id.value_or(nullptr);
  New.Refusal = {ErrorCode::InvalidRequest, "the message has no method"};
  return New;
}

void Connection::read(std::FILE *In) {
  using Framing = llvm::lsp::JSONStreamStyle;
  llvm::lsp::JSONTransportInputOverFile Input(
      In, IsTranscript ? Framing::Delimited : Framing::Standard);
  while (!Input.isEndOfInput() && !Input.hasError()) {
    std::string Text;
    if (failed(Input.readMessage(Text)) || StringRef(Text).trim().empty())
      continue;
    std::optional<Message> New = parseMessage(Text);
    if (New && New->Method == "exit")
      break;
    if (New)
      deliver(std::move(*New));
  }
  deliver({.Method = "exit"});
}

void Connection::cancel(const json::Value &Id) {
  if (CurrentId && *CurrentId == Id)
    Interrupted = true;
  // One that has not started is answered now, not after the work in hand.
  if (std::erase_if(Waiting, [&](const Message &Each) {
        return Each.Id && *Each.Id == Id;
      }))
    refuse(Id, {ErrorCode::RequestCancelled, "cancelled"});
}

void Connection::deliver(Message New) {
  std::lock_guard Guard(Lock);
  if (New.Method == "$/cancelRequest") {
    const json::Object *Params = New.Params.getAsObject();
    if (const json::Value *Id = Params ? Params->get("id") : nullptr)
      cancel(*Id);
    return;
  }
  if (IsIdle &&
      (New.Method == "textDocument/didChange" || New.Method == "exit"))
    Interrupted = true;
  Waiting.push_back(std::move(New));
  Arrival.notify_one();
}

Message Connection::receive() {
  std::unique_lock Guard(Lock);
  Arrival.wait(Guard, [&] { return !Waiting.empty(); });
  Message Next = std::move(Waiting.front());
  Waiting.pop_front();
  CurrentId = Next.Id;
  IsIdle = false;
  Interrupted = false;
  return Next;
}

bool Connection::startIdleWork() {
  std::lock_guard Guard(Lock);
  if (!Waiting.empty())
    return false;
  CurrentId.reset();
  IsIdle = true;
  Interrupted = false;
  return true;
}

void Connection::send(json::Object Body) {
  Body["jsonrpc"] = "2.0";
  std::string Text;
  raw_string_ostream OS(Text);
  json::OStream(OS, IsTranscript ? 2 : 0).value(std::move(Body));
  if (IsTranscript)
    Text += '\n';
  std::lock_guard Guard(OutputLock);
  Out << "Content-Length: " << Text.size() << "\r\n\r\n" << Text;
  Out.flush();
}

void Connection::reply(const json::Value &Id, json::Value Result) {
  send(json::Object{{"id", Id}, {"result", std::move(Result)}});
}

void Connection::refuse(const json::Value &Id, const Failure &Why) {
  send(json::Object{{"id", Id},
                    {"error", json::Object{{"code", int(Why.Code)},
                                           {"message", validUtf8(Why.Text)}}}});
}

void Connection::notify(StringRef Method, json::Value Params) {
  send(json::Object{{"method", Method}, {"params", std::move(Params)}});
}

void Connection::request(StringRef Method, json::Value Params) {
  send(json::Object{{"id", ++LastRequest},
                    {"method", Method},
                    {"params", std::move(Params)}});
}

} // namespace wavelift::lsp

// JSON-RPC with the editor. One thread reads ahead, so that a cancellation or
// an edit can stop the work that it makes useless. It does no other work.

#ifndef WAVELIFT_LIB_LSP_CONNECTION_H
#define WAVELIFT_LIB_LSP_CONNECTION_H

#include "llvm/Support/JSON.h"
#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <thread>

namespace wavelift::lsp {

enum class ErrorCode {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  ServerNotInitialized = -32002,
  RequestCancelled = -32800,
  RequestFailed = -32803,
};

struct Failure {
  ErrorCode Code;
  std::string Text;
};

struct Message {
  std::string Method;
  llvm::json::Value Params = nullptr;
  /// Set if it needs an answer.
  std::optional<llvm::json::Value> Id;
  /// Set if that answer is already known to be an error.
  std::optional<Failure> Refusal;
};

class Connection {
public:
  Connection(std::FILE *In, llvm::raw_ostream &Out, bool IsTranscript);
  /// The reader ends after `exit`, or with the input.
  ~Connection() { Reader.join(); }

  /// Waits for a message. The end of the input reads as `exit`.
  Message receive();
  /// If no message waits, starts work that the next edit interrupts.
  bool startIdleWork();
  /// Set once the current request is cancelled, or idle work is out of date.
  const std::atomic<bool> &interrupted() const { return Interrupted; }

  void reply(const llvm::json::Value &Id, llvm::json::Value Result);
  void refuse(const llvm::json::Value &Id, const Failure &Why);
  void notify(llvm::StringRef Method, llvm::json::Value Params);
  /// The editor's answer is not awaited.
  void request(llvm::StringRef Method, llvm::json::Value Params);

private:
  void read(std::FILE *In);
  void deliver(Message New);
  void cancel(const llvm::json::Value &Id);
  void send(llvm::json::Object Body);

  std::mutex OutputLock;
  llvm::raw_ostream &Out;
  const bool IsTranscript;
  int LastRequest = 0;

  std::mutex Lock;
  std::condition_variable Arrival;
  std::deque<Message> Waiting;
  std::optional<llvm::json::Value> CurrentId;
  bool IsIdle = false;
  std::atomic<bool> Interrupted = false;
  /// Last, since it uses the others from its start.
  std::thread Reader;
};

} // namespace wavelift::lsp

#endif

// The last error, and the names of errors.

#include "Runtime.h"

namespace wavelift::sim::hip {

WAVELIFT_API Status hipGetLastError() {
  return std::exchange(ThreadState::get().LastError, Success);
}

WAVELIFT_API Status hipPeekAtLastError() {
  return ThreadState::get().LastError;
}

WAVELIFT_API Status hipExtGetLastError() {
  return std::exchange(ThreadState::get().LastResult, Success);
}

/// The name and the message.
static std::pair<const char *, const char *> describe(Status Code) {
  switch (Code) {
  case Success:
    return {"hipSuccess", "no error"};
#define STATUS(Name, Number, Message)                                          \
  case Name:                                                                   \
    return {"hipError" #Name, Message};
#include "Statuses.def"
  }
  return describe(Unknown);
}

WAVELIFT_API const char *hipGetErrorName(Status Code) {
  return describe(Code).first;
}

WAVELIFT_API const char *hipGetErrorString(Status Code) {
  return describe(Code).second;
}

WAVELIFT_API Status hipDrvGetErrorName(Status Code, const char **Name) {
  return give(Name, describe(Code).first);
}

WAVELIFT_API Status hipDrvGetErrorString(Status Code, const char **Message) {
  return give(Message, describe(Code).second);
}

} // namespace wavelift::sim::hip

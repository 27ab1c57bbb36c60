// The program's own objects, whose lives are tied to those of graphs.

#include "Runtime.h"

using namespace llvm;

namespace wavelift::sim::hip {

void releaseUserObject(UserObject *Object, uint64_t Count) {
  Runtime &R = Runtime::get();
  if (!R.UserObjects.has(Object) || Count > Object->References)
    return;
  Object->References -= Count;
  if (Object->References != 0)
    return;
  HostParameters Destroy = Object->Destroy;
  R.UserObjects.remove(Object);
  Destroy.Function(Destroy.Data);
}

/// ROCm ignores an object that is gone.
template <class Fn>
static Status withReferences(UserObject *Object, int Count, const Fn &Body) {
  return enter([&](Runtime &R) {
    if (!Object || Count <= 0)
      return InvalidValue;
    if (R.UserObjects.has(Object))
      Body();
    return Success;
  });
}

WAVELIFT_API Status hipUserObjectCreate(UserObject **Into, void *Data,
                                        void (*Destroy)(void *), int Count,
                                        unsigned Flags) {
  constexpr unsigned NoDestructorSync = 1;
  return enter([&](Runtime &R) {
    if (!Into || !Destroy || Count <= 0 || Flags != NoDestructorSync)
      return InvalidValue;
    return give(*Into = R.UserObjects.add(),
                UserObject{{Destroy, Data}, uint64_t(Count)});
  });
}

WAVELIFT_API Status hipUserObjectRetain(UserObject *Object, int Count) {
  return withReferences(Object, Count, [&] { Object->References += Count; });
}

WAVELIFT_API Status hipUserObjectRelease(UserObject *Object, int Count) {
  return withReferences(Object, Count,
                        [&] { releaseUserObject(Object, Count); });
}

WAVELIFT_API Status hipGraphRetainUserObject(Graph *Holder, UserObject *Object,
                                             int Count, unsigned Moves) {
  return withReferences(Holder && Moves <= 1 ? Object : nullptr, Count, [&] {
    Holder->Held[Object] += Count;
    Object->References += Moves ? 0 : Count;
  });
}

WAVELIFT_API Status hipGraphReleaseUserObject(Graph *Holder, UserObject *Object,
                                              int Count) {
  return withReferences(Holder ? Object : nullptr, Count, [&] {
    if (uint64_t &Own = Holder->Held[Object]; Own >= uint64_t(Count)) {
      Own -= Count;
      releaseUserObject(Object, Count);
    }
  });
}

} // namespace wavelift::sim::hip

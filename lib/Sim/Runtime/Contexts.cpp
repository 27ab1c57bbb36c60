// Choosing a device, and letting one reach another's memory. Each device has
// one context.

#include "Runtime.h"

using namespace llvm;

namespace wavelift::sim::hip {

WAVELIFT_API Status hipGetDeviceCount(int *Count) {
  return enter([&](Runtime &R) { return give(Count, R.Devices.size()); });
}

WAVELIFT_API Status hipGetDevice(int *Device) {
  return finish(give(Device, ThreadState::get().Device));
}

WAVELIFT_API Status hipSetDevice(int Device) {
  return onDevice(Device, [&](Runtime &) {
    return give(&ThreadState::get().Device, Device);
  });
}

WAVELIFT_API Status hipDeviceGet(int *Device, int Ordinal) {
  return onDevice(Ordinal, [&](Runtime &) { return give(Device, Ordinal); });
}

WAVELIFT_API Status hipDeviceCanAccessPeer(int *Can, int Device, int Peer) {
  return onDevice(Device, [&](Runtime &R) {
    return R.hasDevice(Peer) ? give(Can, Device != Peer) : InvalidDevice;
  });
}

WAVELIFT_API Status hipDeviceGetP2PAttribute(int *Value, unsigned Attribute,
                                             int Device, int Peer) {
  constexpr unsigned Rank = 0, Arrays = 3;
  return onDevice(Device, [&](Runtime &R) {
    if (!R.hasDevice(Peer) || Peer == Device)
      return InvalidDevice;
    return Attribute > Arrays ? InvalidValue : give(Value, Attribute != Rank);
  });
}

static Status setPeerAccess(int Peer, bool Wanted) {
  return onDevice(Peer, [&](Runtime &R) {
    uint64_t &Peers = R.device().Peers;
    if (Peer == ThreadState::get().Device)
      return InvalidDevice;
    if ((Peers >> Peer & 1) == Wanted)
      return Wanted ? PeerAccessAlreadyEnabled : PeerAccessNotEnabled;
    Peers ^= uint64_t(1) << Peer;
    return Success;
  });
}

WAVELIFT_API Status hipDeviceEnablePeerAccess(int Peer, unsigned Flags) {
  return Flags ? finish(InvalidValue) : setPeerAccess(Peer, true);
}

WAVELIFT_API Status hipDeviceDisablePeerAccess(int Peer) {
  return setPeerAccess(Peer, false);
}

WAVELIFT_API Status hipCtxGetCurrent(void **Context) {
  return enter([&](Runtime &R) { return give(Context, &R.device()); });
}

WAVELIFT_API Status hipDevicePrimaryCtxRetain(void **Context, int Device) {
  return onDevice(
      Device, [&](Runtime &R) { return give(Context, &R.Devices[Device]); });
}

WAVELIFT_API Status hipDevicePrimaryCtxRelease(int Device) {
  return onDevice(Device, [](Runtime &) { return Success; });
}

template <class Fn>
static Status withContext(const void *Context, const Fn &Body) {
  return enter([&](Runtime &R) {
    for (auto [Number, Each] : enumerate(R.Devices))
      if (Context == &Each)
        return Body(int(Number));
    return Context ? InvalidContext : Success;
  });
}

WAVELIFT_API Status hipCtxSetCurrent(void *Context) {
  return withContext(Context, hipSetDevice);
}

WAVELIFT_API Status hipCtxPushCurrent(void *Context) {
  return withContext(Context, [](int Device) {
    ThreadState &Caller = ThreadState::get();
    Caller.Contexts.push_back(std::exchange(Caller.Device, Device));
    return Success;
  });
}

WAVELIFT_API Status hipCtxPopCurrent(void **Context) {
  return enter([&](Runtime &R) {
    give(Context, &R.device());
    if (ThreadState &Caller = ThreadState::get(); !Caller.Contexts.empty()) {
      Caller.Device = Caller.Contexts.back();
      Caller.Contexts.pop_back();
    }
    return Success;
  });
}

WAVELIFT_API Status hipCtxCreate(void **Context, unsigned, int Device) {
  Status Problem = hipDevicePrimaryCtxRetain(Context, Device);
  return Problem ? Problem : hipCtxPushCurrent(*Context);
}

WAVELIFT_API Status hipCtxDestroy(void *Context) {
  return withContext(Context, [](int) { return Success; });
}

WAVELIFT_API Status hipCtxSynchronize() { return finish(NotSupported); }

} // namespace wavelift::sim::hip

// Signals and queues. A packet completes as soon as its doorbell rings.

#include "Mock.h"
#include <atomic>
#include <hsa/amd_hsa_queue.h>
#include <hsa/amd_hsa_signal.h>
#include <list>
#include <thread>
#include <unistd.h>

namespace {
struct Queue {
  amd_queue_t Public;
  std::atomic<uint64_t> Read, Written;
};

struct Handler {
  hsa_signal_t Signal;
  hsa_signal_condition_t Condition;
  int64_t Operand;
  hsa_amd_signal_handler Call;
  void *Data;
};
} // namespace

static auto &Handlers = *new std::list<Handler>;

static amd_signal_t &stateOf(hsa_signal_t Signal) {
  return *reinterpret_cast<amd_signal_t *>(Signal.handle);
}

static Queue &stateOf(const void *Public) {
  return *static_cast<Queue *>(const_cast<void *>(Public));
}

static hsa_kernel_dispatch_packet_t &packet(const hsa_queue_t &In,
                                            uint64_t Index) {
  return static_cast<hsa_kernel_dispatch_packet_t *>(
      In.base_address)[Index % In.size];
}

static bool holds(hsa_signal_t Signal, hsa_signal_condition_t Condition,
                  int64_t Operand) {
  const int64_t Value = stateOf(Signal).value;
  switch (Condition) {
  case HSA_SIGNAL_CONDITION_EQ:
    return Value == Operand;
  case HSA_SIGNAL_CONDITION_NE:
    return Value != Operand;
  case HSA_SIGNAL_CONDITION_LT:
    return Value < Operand;
  default:
    return Value >= Operand;
  }
}

void complete(hsa_signal_t Signal) {
  if (Signal.handle)
    hsa_signal_subtract_relaxed(Signal, 1);
}

static void drain(Queue &Work) {
  std::scoped_lock Held(Lock);
  for (; Work.Read < Work.Written; ++Work.Read) {
    hsa_kernel_dispatch_packet_t &Next =
        packet(Work.Public.hsa_queue, Work.Read);
    if ((Next.header & 0xff) == HSA_PACKET_TYPE_INVALID)
      break;
    Next.header = HSA_PACKET_TYPE_INVALID;
    complete(Next.completion_signal);
  }
}

static void callDueHandlers() {
  std::list<Handler> Due;
  {
    std::scoped_lock Held(Lock);
    Handlers.remove_if([&](const Handler &H) {
      return holds(H.Signal, H.Condition, H.Operand) &&
             (Due.push_back(H), true);
    });
  }
  for (const Handler &H : Due)
    if (H.Call(stateOf(H.Signal).value, H.Data))
      hsa_amd_signal_async_handler(H.Signal, H.Condition, H.Operand, H.Call,
                                   H.Data);
}

hsa_status_t hsa_init() {
  std::thread([] {
    for (;; usleep(500))
      callDueHandlers();
  }).detach();
  return Ok;
}

hsa_status_t hsa_signal_create(hsa_signal_value_t Value, uint32_t,
                               const hsa_agent_t *, hsa_signal_t *Signal) {
  auto *State = new amd_signal_t();
  State->value = Value;
  return answer(Signal, State);
}

hsa_status_t hsa_amd_signal_create(hsa_signal_value_t Value, uint32_t,
                                   const hsa_agent_t *, uint64_t,
                                   hsa_signal_t *Signal) {
  return hsa_signal_create(Value, 0, nullptr, Signal);
}

hsa_status_t hsa_amd_signal_value_pointer(hsa_signal_t Signal,
                                          volatile hsa_signal_value_t **Value) {
  return answer(Value, &stateOf(Signal).value);
}

hsa_signal_value_t hsa_signal_load_relaxed(hsa_signal_t Signal) {
  return stateOf(Signal).value;
}

void hsa_signal_silent_store_relaxed(hsa_signal_t Signal,
                                     hsa_signal_value_t Value) {
  stateOf(Signal).value = Value;
}

void hsa_signal_store_relaxed(hsa_signal_t Signal, hsa_signal_value_t Value) {
  stateOf(Signal).value = Value;
  if (const void *Rung = stateOf(Signal).queue_ptr)
    drain(stateOf(Rung));
}

void hsa_signal_store_screlease(hsa_signal_t Signal, hsa_signal_value_t Value) {
  hsa_signal_store_relaxed(Signal, Value);
}

void hsa_signal_add_relaxed(hsa_signal_t Signal, hsa_signal_value_t Value) {
  __atomic_fetch_add(&stateOf(Signal).value, Value, __ATOMIC_SEQ_CST);
}

void hsa_signal_subtract_relaxed(hsa_signal_t Signal,
                                 hsa_signal_value_t Value) {
  hsa_signal_add_relaxed(Signal, -Value);
}

hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t Signal,
                                             hsa_signal_condition_t Condition,
                                             hsa_signal_value_t Operand,
                                             uint64_t Nanoseconds,
                                             hsa_wait_state_t) {
  for (uint64_t Naps = Nanoseconds / 200000;
       Naps && !holds(Signal, Condition, Operand); --Naps)
    usleep(200);
  return stateOf(Signal).value;
}

hsa_status_t hsa_amd_signal_async_handler(hsa_signal_t Signal,
                                          hsa_signal_condition_t Condition,
                                          hsa_signal_value_t Operand,
                                          hsa_amd_signal_handler Call,
                                          void *Data) {
  std::scoped_lock Held(Lock);
  Handlers.push_back({Signal, Condition, Operand, Call, Data});
  return Ok;
}

hsa_status_t hsa_queue_create(hsa_agent_t, uint32_t Packets,
                              hsa_queue_type32_t Type,
                              void (*)(hsa_status_t, hsa_queue_t *, void *),
                              void *, uint32_t, uint32_t,
                              hsa_queue_t **Created) {
  static std::atomic<uint64_t> LastId;
  hsa_queue_t &New = (new Queue())->Public.hsa_queue;
  New.type = Type;
  New.size = Packets;
  New.id = ++LastId;
  New.base_address = reserve(Packets * sizeof(hsa_kernel_dispatch_packet_t));
  for (uint32_t I = 0; I < Packets; ++I)
    packet(New, I).header = HSA_PACKET_TYPE_INVALID;
  hsa_signal_create(0, 0, nullptr, &New.doorbell_signal);
  answer(&stateOf(New.doorbell_signal).queue_ptr, &New);
  return answer(Created, &New);
}

uint64_t hsa_queue_add_write_index_screlease(const hsa_queue_t *Of,
                                             uint64_t Count) {
  return stateOf(Of).Written.fetch_add(Count);
}

uint64_t hsa_queue_load_write_index_relaxed(const hsa_queue_t *Of) {
  return stateOf(Of).Written;
}

uint64_t hsa_queue_load_read_index_relaxed(const hsa_queue_t *Of) {
  return stateOf(Of).Read;
}

uint64_t hsa_queue_load_read_index_scacquire(const hsa_queue_t *Of) {
  return stateOf(Of).Read;
}

template <class Span> static hsa_status_t takeTime(Span *Time) {
  static std::atomic<uint64_t> Now;
  Time->start = Now += 1000;
  Time->end = Now += 1000;
  return Ok;
}

hsa_status_t
hsa_amd_profiling_get_dispatch_time(hsa_agent_t, hsa_signal_t,
                                    hsa_amd_profiling_dispatch_time_t *Time) {
  return takeTime(Time);
}

hsa_status_t hsa_amd_profiling_get_async_copy_time(
    hsa_signal_t, hsa_amd_profiling_async_copy_time_t *Time) {
  return takeTime(Time);
}

// Streams and events.

static void workOn(hipStream_t stream) {
  void *memory;
  hipStreamCaptureStatus capturing;
  status(hipStreamQuery(stream));
  status(hipMemsetAsync(deviceBytes(), 0, 4, stream));
  status(hipMallocAsync(&memory, 64, stream));
  status(hipFreeAsync(memory, stream));
  status(hipMemPrefetchAsync(managedBytes(), 64, 0, stream));
  status(hipLaunchHostFunc(stream, [](void *) {}, nullptr));
  status(hipStreamIsCapturing(stream, &capturing));
  status(hipStreamSynchronize(stream));
}

PROBE("stream attribute window") {
  hipStreamAttrValue v = {};
  v.accessPolicyWindow.base_ptr = deviceBytes();
  v.accessPolicyWindow.num_bytes = 1024;
  v.accessPolicyWindow.hitRatio = 1;
  status(hipStreamSetAttribute(newStream(), hipStreamAttributeAccessPolicyWindow, &v));
}

PROBE("stream attribute priority") {
  hipStreamAttrValue v = {};
  status(hipStreamSetAttribute(newStream(), hipStreamAttributePriority, &v));
}

PROBE("event flags") {
  hipEvent_t e;
  for (unsigned f : {1, 2, 3, 4, 6, 64}) status(hipEventCreateWithFlags(&e, f));
}

PROBE("event time") {
  float t;
  auto a = newEvent(), b = newEvent();
  status(hipEventElapsedTime(&t, a, b));
  status(hipEventQuery(a));
  status(hipEventSynchronize(a));
  status(hipStreamWaitEvent(newStream(), a, 0));
}

PROBE("priority range") {
  int a, b;
  hipDeviceGetStreamPriorityRange(&a, &b);
  value(a);
  value(b);
}

PROBE("write value") { status(hipStreamWriteValue32(newStream(), deviceBytes(), 1, 0)); }

PROBE("null stream flags") {
  unsigned flags;
  status(hipStreamGetFlags(nullptr, &flags));
}

PROBE("null stream work") { workOn(nullptr); }

PROBE("null stream event") {
  hipEvent_t event = newEvent();
  status(hipEventRecord(event, nullptr));
  status(hipEventSynchronize(event));
  status(hipStreamWaitEvent(newStream(), event, 0));
}

PROBE("legacy stream flags") {
  unsigned flags;
  status(hipStreamGetFlags(hipStreamLegacy, &flags));
}

PROBE("legacy stream work") { workOn(hipStreamLegacy); }

PROBE("legacy stream event") {
  hipEvent_t event = newEvent();
  status(hipEventRecord(event, hipStreamLegacy));
  status(hipEventSynchronize(event));
  status(hipStreamWaitEvent(newStream(), event, 0));
}

PROBE("per-thread stream flags") {
  unsigned flags;
  status(hipStreamGetFlags(hipStreamPerThread, &flags));
}

PROBE("per-thread stream work") { workOn(hipStreamPerThread); }

PROBE("per-thread stream event") {
  hipEvent_t event = newEvent();
  status(hipEventRecord(event, hipStreamPerThread));
  status(hipEventSynchronize(event));
  status(hipStreamWaitEvent(newStream(), event, 0));
}

// Graphs, and the calls that are made in or beside a capture.

static void capture(std::function<void(hipStream_t)> calls, unsigned flags = 0,
                    hipStreamCaptureMode mode = hipStreamCaptureModeGlobal) {
  hipStream_t stream = newStream(flags);
  hipGraph_t graph;
  hipStreamBeginCapture(stream, mode);
  calls(stream);
  status(hipStreamEndCapture(stream, &graph));
  hipStreamDestroy(stream);
}

static hipGraph_t graphOfLaunches(int count, int threads = 1) {
  hipStream_t stream = newStream();
  hipGraph_t graph;
  hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal);
  while (count--) idle<<<1, threads, 0, stream>>>();
  hipStreamEndCapture(stream, &graph);
  return graph;
}

static hipGraphExec_t instantiate(hipGraph_t graph) {
  hipGraphExec_t ready;
  status(hipGraphInstantiate(&ready, graph, nullptr, nullptr, 0));
  return ready;
}

// Made before the capture begins.
static char *device, *pinned, *managed;
static hipEvent_t event;
static hipStream_t other;

static void prepareAndCapture(void (*calls)(hipStream_t)) {
  device = deviceBytes();
  pinned = pinnedBytes();
  managed = managedBytes();
  event = newEvent();
  other = newStream(hipStreamNonBlocking);
  capture(calls);
}

#define IN_CAPTURE(name)                                                                           \
  static void UNIQUE(calls)(hipStream_t);                                                          \
  PROBE("capture " name) { prepareAndCapture(UNIQUE(calls)); }                                     \
  static void UNIQUE(calls)(hipStream_t s)

IN_CAPTURE("malloc") {
  void *q;
  status(hipMalloc(&q, 4));
}

IN_CAPTURE("free null") { status(hipFree(0)); }

IN_CAPTURE("sync copy") { status(hipMemcpy(device, pageable, 4, hipMemcpyHostToDevice)); }

IN_CAPTURE("pageable copy") {
  status(hipMemcpyAsync(device, pageable, 4, hipMemcpyHostToDevice, s));
  status(hipMemcpyAsync(pageable, device, 4, hipMemcpyDeviceToHost, s));
}

IN_CAPTURE("zero copy") { status(hipMemcpyAsync(device, pinned, 0, hipMemcpyHostToDevice, s)); }

IN_CAPTURE("zero memset") { status(hipMemsetAsync(device, 0, 0, s)); }

IN_CAPTURE("symbol") {
  status(hipMemcpyToSymbolAsync(variable, pinned, 4, 0, hipMemcpyHostToDevice, s));
}

IN_CAPTURE("callback") {
  status(hipStreamAddCallback(s, [](hipStream_t, hipError_t, void *) {}, 0, 0));
}

IN_CAPTURE("other stream sync") { status(hipStreamSynchronize(other)); }

IN_CAPTURE("other stream query") { status(hipStreamQuery(other)); }

IN_CAPTURE("other event query") { status(hipEventQuery(event)); }

IN_CAPTURE("other event sync") { status(hipEventSynchronize(event)); }

IN_CAPTURE("wait outside event") {
  status(hipEventRecord(event, other));
  status(hipStreamWaitEvent(s, event, 0));
}

IN_CAPTURE("prefetch") { status(hipMemPrefetchAsync(managed, 64, 0, s)); }

IN_CAPTURE("array alloc") {
  hipArray_t b;
  status(hipMallocArray(&b, &textures::floats, 8, 8));
}

IN_CAPTURE("register") { status(hipHostRegister(aligned_alloc(4096, 4096), 4096, 0)); }

IN_CAPTURE("malloc async elsewhere") {
  void *q;
  status(hipMallocAsync(&q, 4, other));
}

IN_CAPTURE("free outside memory") { status(hipFreeAsync(device, s)); }

IN_CAPTURE("cooperative") { status(hipLaunchCooperativeKernel((void *)idle, 1, 1, 0, 0, s)); }

IN_CAPTURE("write value") { status(hipStreamWriteValue32(s, device, 1, 0)); }

IN_CAPTURE("peer copy") { status(hipMemcpyPeerAsync(device, 0, device + 64, 0, 4, s)); }

IN_CAPTURE("2d") {
  status(hipMemcpy2DAsync(device + 4, 256, pinned, 8, 8, 4, hipMemcpyHostToDevice, s));
  status(hipMemset2DAsync(device, 256, 0, 8, 4, s));
}

IN_CAPTURE("null launch") {
  idle<<<1, 1>>>();
  lastError();
}

IN_CAPTURE("mem info") {
  size_t x, y;
  status(hipMemGetInfo(&x, &y));
}

PROBE("capture nonblocking + sync copy") {
  static auto d = deviceBytes();
  capture([](hipStream_t) { status(hipMemcpy(d, pageable, 4, hipMemcpyHostToDevice)); }, 1);
}

PROBE("capture nonblocking + memset") {
  static auto d = deviceBytes();
  capture([](hipStream_t) { status(hipMemset(d, 0, 4)); }, 1);
}

PROBE("capture nonblocking + symbol") {
  capture([](hipStream_t) { status(hipMemcpyToSymbol(variable, pageable, 4)); }, 1);
}

PROBE("capture relaxed + sync copy") {
  static auto d = deviceBytes();
  capture([](hipStream_t) { status(hipMemcpy(d, pageable, 4, hipMemcpyHostToDevice)); }, 1,
          hipStreamCaptureModeRelaxed);
}

PROBE("capture relaxed + malloc") {
  capture(
      [](hipStream_t) {
        void *p;
        status(hipMalloc(&p, 4));
      },
      1, hipStreamCaptureModeRelaxed);
}

PROBE("capture timed events") {
  static auto a = newEvent(), b = newEvent();
  auto s = newStream();
  hipGraph_t g;
  hipStreamBeginCapture(s, hipStreamCaptureModeGlobal);
  hipEventRecord(a, s);
  idle<<<1, 1, 0, s>>>();
  hipEventRecord(b, s);
  hipStreamEndCapture(s, &g);
  hipGraphLaunch(instantiate(g), s);
  hipStreamSynchronize(s);
  float t;
  status(hipEventElapsedTime(&t, a, b));
}

PROBE("graph update") {
  auto x = instantiate(graphOfLaunches(2));
  hipGraphNode_t n;
  hipGraphExecUpdateResult r;
  status(hipGraphExecUpdate(x, graphOfLaunches(2, 64), &n, &r));
  status(hipGraphExecUpdate(x, graphOfLaunches(3), &n, &r));
  value(r);
}

PROBE("graph flags") {
  hipGraphExec_t x;
  for (int f : {1, 8, 9, 4}) status(hipGraphInstantiateWithFlags(&x, graphOfLaunches(1), f));
}

PROBE("graph empty") { status(hipGraphLaunch(instantiate(graphOfLaunches(0)), 0)); }

PROBE("graph relaunch unfreed") {
  auto s = newStream();
  hipGraph_t g;
  void *p;
  hipStreamBeginCapture(s, hipStreamCaptureModeGlobal);
  hipMallocAsync(&p, 64, s);
  hipStreamEndCapture(s, &g);
  auto x = instantiate(g);
  status(hipGraphLaunch(x, s));
  status(hipStreamSynchronize(s));
  status(hipGraphLaunch(x, s));
}

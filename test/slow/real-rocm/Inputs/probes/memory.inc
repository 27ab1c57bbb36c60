// Allocation, copies, fills and symbols.

PROBE("malloc 0") {
  void *p;
  status(hipMalloc(&p, 0));
  status(hipHostMalloc(&p, 0));
  status(hipMallocManaged(&p, 0));
  status(hipMallocAsync(&p, 0, 0));
  size_t n;
  status(hipMallocPitch(&p, &n, 0, 0));
  status(hipHostAlloc(&p, 0, 0));
}

PROBE("free null") {
  status(hipFree(0));
  status(hipHostFree(0));
  status(hipFreeAsync(0, 0));
  status(hipFreeArray(0));
  status(hipDestroyTextureObject(0));
  status(hipEventDestroy(0));
  status(hipStreamDestroy(0));
}

PROBE("free crossed") {
  status(hipFree(pinnedBytes()));
  status(hipHostFree(deviceBytes()));
  status(hipFreeAsync(deviceBytes(), 0));
  status(hipHostFree(managedBytes()));
}

PROBE("free interior") { status(hipFree(deviceBytes() + 256)); }

PROBE("host alloc flags") {
  void *p;
  for (unsigned f : {1, 2, 4, 7}) status(hipHostMalloc(&p, 64, f)), status(hipHostAlloc(&p, 64, f));
}

PROBE("pitch") {
  for (size_t w : {1, 257, 1000}) {
    void *p;
    size_t n;
    hipMallocPitch(&p, &n, w, 2);
    value(n);
  }
}

PROBE("pitch big") {
  void *p;
  size_t n;
  status(hipMallocPitch(&p, &n, 1 << 20, 4));
  status(hipMallocPitch(&p, &n, 4, 100000));
  hipPitchedPtr q;
  status(hipMalloc3D(&q, {4, 4, 20000}));
}

PROBE("register twice") {
  char *p = (char *)aligned_alloc(4096, 16384);
  status(hipHostRegister(p, 8192, 0));
  status(hipHostRegister(p, 8192, 0));
  status(hipHostUnregister(p));
}

PROBE("register flags") {
  for (unsigned f : {1, 2, 8}) status(hipHostRegister(aligned_alloc(4096, 4096), 4096, f));
}

PROBE("register pinned") { status(hipHostRegister(pinnedBytes(), 4096, 0)); }

PROBE("copy past registered") {
  char *p = (char *)aligned_alloc(4096, 16384);
  hipHostRegister(p, 4096, 0);
  status(hipMemcpy(deviceBytes(), p, 16384, hipMemcpyHostToDevice));
}

PROBE("pointer host") {
  hipPointerAttribute_t a;
  status(hipPointerGetAttributes(&a, pageable));
  value(a.type);
  status(hipPointerGetAttributes(&a, 0));
}

PROBE("pointer kinds") {
  hipPointerAttribute_t a;
  void *v;
  hipGetSymbolAddress(&v, variable);
  for (void *p : {(void *)deviceBytes(), (void *)pinnedBytes(), (void *)managedBytes(), v,
                  (void *)managedVariable})
    status(hipPointerGetAttributes(&a, p)), value(a.type), value(a.isManaged);
}

PROBE("host device pointer") {
  void *p;
  status(hipHostGetDevicePointer(&p, deviceBytes(), 0));
  status(hipHostGetDevicePointer(&p, pinnedBytes() + 8, 0));
  status(hipHostGetDevicePointer(&p, pageable, 0));
}

PROBE("prefetch") {
  status(hipMemPrefetchAsync(managedBytes(), 64, 0));
  status(hipMemPrefetchAsync(managedBytes(), 64, -1));
  status(hipMemPrefetchAsync(deviceBytes(), 64, 0));
  status(hipMemPrefetchAsync(pageable, 64, 0));
  status(hipMemPrefetchAsync(managedBytes(), 0, 0));
  status(hipMemPrefetchAsync(managedVariable, 64, 0));
}

PROBE("advise") {
  for (int a = 1; a <= 6; ++a) status(hipMemAdvise(managedBytes(), 64, hipMemoryAdvise(a), 0));
  status(hipMemAdvise(managedBytes(), 64, hipMemAdviseSetReadMostly, 7));
}

PROBE("attach") {
  status(hipStreamAttachMemAsync(newStream(), managedBytes(), 0));
  status(hipStreamAttachMemAsync(0, managedBytes(), 0, hipMemAttachSingle));
  status(hipStreamAttachMemAsync(newStream(), managedBytes(), 64));
}

PROBE("copy wrong kind") {
  status(hipMemcpy(deviceBytes(), pageable, 64, hipMemcpyDeviceToHost));
  status(hipMemcpy(pageable, deviceBytes(), 64, hipMemcpyHostToDevice));
  status(hipMemcpy(deviceBytes(), deviceBytes(), 64, hipMemcpyHostToDevice));
  status(hipMemcpy(deviceBytes(), pageable, 64, hipMemcpyDeviceToDevice));
  status(hipMemcpy(pageable, otherPageable, 64, hipMemcpyHostToDevice));
  status(hipMemcpy(pageable, otherPageable, 64, hipMemcpyDeviceToDevice));
  status(hipMemcpy(deviceBytes(), deviceBytes(), 64, hipMemcpyHostToHost));
}

PROBE("copy driver wrong kind") {
  status(hipMemcpyHtoD(pageable, otherPageable, 64));
  status(hipMemcpyDtoH(pageable, otherPageable, 64));
  status(hipMemcpyDtoD(deviceBytes(), pageable, 64));
  status(hipMemcpyHtoD(deviceBytes(), deviceBytes(), 64));
}

PROBE("copy overrun") {
  status(hipMemcpy(deviceBytes(100), pageable, 101, hipMemcpyHostToDevice));
  status(hipMemset(deviceBytes(100), 0, 101));
}

PROBE("copy zero") {
  status(hipMemcpy(0, 0, 0, hipMemcpyHostToDevice));
  status(hipMemset(0, 0, 0));
  status(hipMemcpy2D(0, 0, 0, 0, 0, 0, hipMemcpyHostToDevice));
  status(hipMemcpy2D(deviceBytes(), 256, pageable, 256, 0, 4, hipMemcpyHostToDevice));
  status(hipMemcpyToSymbol(variable, pageable, 0));
  status(hipMemset2D(0, 0, 0, 0, 0));
  status(hipMemcpyAsync(0, 0, 0, hipMemcpyHostToDevice, 0));
}

PROBE("memset host") {
  status(hipMemset(pageable, 0, 64));
  status(hipMemset(pinnedBytes(), 0, 64));
  status(hipMemset(managedBytes(), 0, 64));
  status(hipMemset(managedVariable, 0, 64));
}

PROBE("copy2d last row short") {
  status(hipMemcpy2D(deviceBytes(256 * 3 + 8), 256, pageable, 8, 8, 4, hipMemcpyHostToDevice));
  status(hipMemset2D(deviceBytes(256 * 3 + 8), 256, 0, 8, 4));
}

PROBE("copy2d column") {
  char *d = deviceBytes(1024);
  status(hipMemcpy2D(d + 252, 256, pageable, 4, 4, 4, hipMemcpyHostToDevice));
  status(hipMemcpy2D(pageable, 4, d + 252, 256, 4, 4, hipMemcpyDeviceToHost));
  status(hipMemset2D(d + 252, 256, 0, 4, 4));
  status(hipMemcpy2DAsync(d + 252, 256, d, 256, 4, 4, hipMemcpyDeviceToDevice, 0));
}

PROBE("copy2d in pitched") {
  char *d;
  size_t n;
  hipMallocPitch((void **)&d, &n, 100, 8);
  status(hipMemset2D(d, n, 0, n, 8));
  status(hipMemset(d, 0, n * 8));
  status(hipMemcpy2D(d, n, pageable, n, n, 8, hipMemcpyHostToDevice));
  status(hipMemcpy(d, pageable, n * 8, hipMemcpyHostToDevice));
  status(hipMemset2D(d + n, n, 0, 100, 7));
}

PROBE("copy2d huge pitch") {
  status(hipMemcpy2D(deviceBytes(), 3ull << 30, pageable, 4, 4, 1, hipMemcpyHostToDevice));
}

PROBE("copy2d host to host") {
  status(hipMemcpy2D(pageable, 16, otherPageable, 16, 8, 4, hipMemcpyHostToHost));
  status(hipMemcpy2D(pageable, 16, otherPageable, 16, 8, 4, hipMemcpyDefault));
}

PROBE("copy3d") {
  hipMemcpy3DParms p = {};
  hipMalloc3D(&p.dstPtr, {40, 10, 10});
  p.srcPtr = {pageable, 40, 40, 10};
  p.extent = {40, 10, 10};
  p.kind = hipMemcpyHostToDevice;
  status(hipMemcpy3D(&p));
  p.extent = {8, 2, 2};
  p.dstPos = {32, 8, 8};
  status(hipMemcpy3D(&p));
  p.dstPos = {0, 9, 0};
  status(hipMemcpy3D(&p));
}

PROBE("copy3d width in elements") {
  hipMemcpy3DParms p = {};
  p.dstPtr = {deviceBytes(), 40, 10, 10};
  p.srcPtr = {pageable, 40, 10, 10};
  p.extent = {40, 10, 10};
  p.kind = hipMemcpyHostToDevice;
  status(hipMemcpy3D(&p));
  status(hipMemset3D(p.dstPtr, 0, p.extent));
}

PROBE("memset3d part") {
  hipPitchedPtr q;
  hipMalloc3D(&q, {40, 10, 10});
  status(hipMemset3D(q, 0, {q.pitch, 10, 10}));
  status(hipMemset3D(q, 0, {8, 2, 2}));
}

PROBE("symbol") {
  status(hipMemcpyToSymbol(variable, pageable, 64));
  status(hipMemcpyToSymbol(variable, pageable, 65));
  status(hipMemcpyToSymbol(variable, pageable, 4, 0, hipMemcpyDefault));
  status(hipMemcpyToSymbol(managedVariable, pageable, 64));
  void *p;
  status(hipGetSymbolAddress(&p, managedVariable));
  size_t n;
  status(hipGetSymbolSize(&n, managedVariable));
}

PROBE("pool") {
  hipMemPool_t p;
  hipMemPoolProps r = {};
  status(hipMemPoolCreate(&p, &r));
  r.allocType = hipMemAllocationTypePinned;
  r.location.type = hipMemLocationTypeDevice;
  status(hipMemPoolCreate(&p, &r));
  r.location.type = hipMemLocationTypeHost;
  status(hipMemPoolCreate(&p, &r));
}

PROBE("managed variable before and after a launch") {
  for (int launches : {0, 1}) {
    if (launches) idle<<<1, 1>>>();
    hipPointerAttribute_t found;
    status(hipPointerGetAttributes(&found, managedVariable));
    value(found.type);
    status(hipMemset(managedVariable, 0, 4));
  }
}

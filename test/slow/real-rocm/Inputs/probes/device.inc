// The device's limits, flags, contexts and properties.

PROBE("error survives success") {
  hipFree(pageable);
  deviceBytes();
  lastError();
  lastError();
}

PROBE("limit stack") {
  size_t v = 0;
  status(hipDeviceGetLimit(&v, hipLimitStackSize));
  value(v);
  for (size_t n : {16 << 10, 128 << 10, 256 << 10, 512 << 10})
    status(hipDeviceSetLimit(hipLimitStackSize, n));
  hipDeviceSetLimit(hipLimitStackSize, v);
}

PROBE("limit printf") {
  size_t v = 0;
  status(hipDeviceGetLimit(&v, hipLimitPrintfFifoSize));
  status(hipDeviceSetLimit(hipLimitPrintfFifoSize, 8 << 20));
}

PROBE("limit heap") {
  size_t v = 0;
  status(hipDeviceGetLimit(&v, hipLimitMallocHeapSize));
  value(v);
  status(hipDeviceSetLimit(hipLimitMallocHeapSize, 128 << 20));
  hipDeviceGetLimit(&v, hipLimitMallocHeapSize);
  value(v);
}

PROBE("device config") {
  status(hipDeviceSetCacheConfig(hipFuncCachePreferL1));
  status(hipDeviceSetSharedMemConfig(hipSharedMemBankSizeEightByte));
  status(hipFuncSetCacheConfig((void *)idle, hipFuncCachePreferL1));
}

PROBE("device flags") {
  for (unsigned f : {4u, 8u, 16u, 3u, 0u}) {
    status(hipSetDeviceFlags(f));
    unsigned g;
    hipGetDeviceFlags(&g);
    value(g);
  }
}

PROBE("ctx") {
  hipCtx_t c;
  status(hipCtxCreate(&c, 0, 0));
  status(hipCtxSynchronize());
  status(hipCtxDestroy(c));
}

PROBE("primary ctx") {
  hipCtx_t c, o;
  status(hipDevicePrimaryCtxRetain(&c, 0));
  status(hipCtxPushCurrent(c));
  status(hipCtxPopCurrent(&o));
  status(hipCtxSetCurrent(c));
  status(hipDevicePrimaryCtxRelease(0));
}

PROBE("profiler") {
  status(hipProfilerStart());
  status(hipProfilerStop());
}

PROBE("versions") {
  int v;
  hipRuntimeGetVersion(&v);
  value(v);
  hipDriverGetVersion(&v);
  value(v);
}

PROBE("reset") {
  auto s = newStream();
  status(hipDeviceReset());
  status(hipStreamSynchronize(s));
}

PROBE("properties") {
  hipDeviceProp_t all;
  hipGetDeviceProperties(&all, 0);
  printf(" %s", all.gcnArchName);
#define FIELD(name) (printf("\nproperty " #name ":"), value(all.name))
  FIELD(sharedMemPerBlock);
  FIELD(sharedMemPerBlockOptin);
  FIELD(sharedMemPerMultiprocessor);
  FIELD(maxSharedMemoryPerMultiProcessor);
  FIELD(regsPerBlock);
  FIELD(regsPerMultiprocessor);
  FIELD(maxBlocksPerMultiProcessor);
  FIELD(maxThreadsPerMultiProcessor);
  FIELD(maxGridSize[0]);
  FIELD(maxGridSize[1]);
  FIELD(totalConstMem);
  FIELD(asyncEngineCount);
  FIELD(deviceOverlap);
  FIELD(unifiedAddressing);
  FIELD(streamPrioritiesSupported);
  FIELD(singleToDoublePrecisionPerfRatio);
  FIELD(computePreemptionSupported);
  FIELD(canUseHostPointerForRegisteredMem);
  FIELD(maxTexture1DLinear);
  FIELD(maxTexture2DLinear[0]);
  FIELD(maxTexture2DLayered[0]);
  FIELD(maxSurface2D[0]);
  FIELD(persistingL2CacheMaxSize);
  FIELD(accessPolicyMaxWindowSize);
  FIELD(major);
  FIELD(minor);
  FIELD(memPitch);
  FIELD(hostRegisterSupported);
  FIELD(concurrentManagedAccess);
  FIELD(unifiedFunctionPointers);
  FIELD(maxTexture2DLayered[2]);
  FIELD(maxTexture1DLayered[1]);
  FIELD(maxSurface1D);
  FIELD(maxSurface3D[2]);
}

PROBE("attributes") {
  for (int id = 0; id <= 92; ++id) {
    int answer = 0;
    printf("\nattribute %d:", id);
    const hipError_t error = hipDeviceGetAttribute(&answer, hipDeviceAttribute_t(id), 0);
    error ? status(error) : value(answer);
  }
}

// Arrays, textures and surfaces.

static hipChannelFormatDesc floats = {32, 0, 0, 0, hipChannelFormatKindFloat};
static hipChannelFormatDesc bytes = {8, 0, 0, 0, hipChannelFormatKindUnsigned};
static hipChannelFormatDesc integers = {32, 0, 0, 0, hipChannelFormatKindSigned};

static hipArray_t newArray(size_t width, size_t height, hipChannelFormatDesc format = floats) {
  hipArray_t array = nullptr;
  hipMallocArray(&array, &format, width, height);
  return array;
}

static hipResourceDesc ofArray(hipArray_t array) {
  hipResourceDesc source = {hipResourceTypeArray};
  source.res.array.array = array;
  return source;
}

static hipResourceDesc ofBytes(void *start, size_t count) {
  hipResourceDesc source = {hipResourceTypeLinear};
  source.res.linear = {start, floats, count};
  return source;
}

static hipResourceDesc ofRows(void *start, size_t width, size_t height, size_t pitch) {
  hipResourceDesc source = {hipResourceTypePitch2D};
  source.res.pitch2D = {start, floats, width, height, pitch};
  return source;
}

static void makeTexture(hipResourceDesc source, hipTextureDesc sampler = {}) {
  hipTextureObject_t texture;
  status(hipCreateTextureObject(&texture, &source, &sampler, nullptr));
}

PROBE("copy3d array") {
  hipMemcpy3DParms p = {};
  hipMalloc3DArray(&p.dstArray, &floats, {10, 10, 10}, 0);
  p.srcPtr = {pageable, 40, 10, 10};
  p.extent = {10, 10, 10};
  p.kind = hipMemcpyHostToDevice;
  status(hipMemcpy3D(&p));
}

PROBE("array sizes") {
  hipArray_t a;
  status(hipMallocArray(&a, &floats, 16384, 0));
  status(hipMallocArray(&a, &floats, 20000, 0));
  status(hipMallocArray(&a, &floats, 20000, 4));
  status(hipMallocArray(&a, &floats, 4, 20000));
  status(hipMalloc3DArray(&a, &floats, {4, 4, 9000}, 0));
}

PROBE("array flags") {
  hipArray_t a;
  status(hipMallocArray(&a, &floats, 8, 8, hipArraySurfaceLoadStore));
  status(hipMallocArray(&a, &floats, 8, 8, hipArrayTextureGather));
  status(hipMalloc3DArray(&a, &floats, {8, 8, 4}, hipArrayLayered));
  status(hipMalloc3DArray(&a, &floats, {8, 8, 6}, hipArrayCubemap));
  status(hipMalloc3DArray(&a, &floats, {8, 8, 4}, hipArrayLayered | hipArraySurfaceLoadStore));
  status(hipMalloc3DArray(&a, &floats, {8, 8, 4}, hipArraySurfaceLoadStore));
}

PROBE("array whole-image ToArray") {
  status(hipMemcpyToArray(newArray(64, 64), 0, 0, pageable, 64 * 64 * 4, hipMemcpyHostToDevice));
  status(hipMemcpyFromArray(pageable, newArray(64, 64), 0, 0, 64 * 64 * 4, hipMemcpyDeviceToHost));
}

PROBE("array 2d copy") {
  status(hipMemcpy2DToArray(newArray(64, 64), 0, 0, pageable, 256, 256, 64, hipMemcpyHostToDevice));
  status(hipMemcpy2DToArray(newArray(64, 0), 0, 0, pageable, 256, 256, 1, hipMemcpyHostToDevice));
  status(hipMemcpy2DToArray(newArray(64, 64), 16, 1, pageable, 16, 16, 4, hipMemcpyHostToDevice));
  status(hipMemcpy2DToArray(newArray(64, 64), 0, 0, pageable, 512, 512, 4, hipMemcpyHostToDevice));
}

PROBE("texture array") { makeTexture(ofArray(newArray(8, 8))); }

PROBE("texture linear") {
  makeTexture(ofBytes(deviceBytes(), 1024));
  makeTexture(ofBytes(deviceBytes() + 4, 1024));
  makeTexture(ofBytes(deviceBytes() + 128, 1024));
  makeTexture(ofBytes(pinnedBytes(), 1024));
  makeTexture(ofBytes(managedBytes(), 1024));
  makeTexture(ofBytes(deviceBytes(100), 1024));
  makeTexture(ofBytes(deviceBytes(), 0));
}

PROBE("texture pitched") {
  makeTexture(ofRows(deviceBytes(), 8, 8, 256));
  makeTexture(ofRows(deviceBytes(), 8, 8, 32));
  makeTexture(ofRows(deviceBytes() + 32, 8, 8, 256));
  makeTexture(ofRows(deviceBytes(), 20000, 2, 80128));
  makeTexture(ofRows(deviceBytes(), 8, 20000, 256));
}

PROBE("texture integer filter") {
  hipTextureDesc t = {};
  t.filterMode = hipFilterModeLinear;
  makeTexture(ofArray(newArray(8, 8, bytes)), t);
  t.filterMode = hipFilterModePoint;
  t.readMode = hipReadModeNormalizedFloat;
  makeTexture(ofArray(newArray(8, 8, integers)), t);
  makeTexture(ofArray(newArray(8, 8, floats)), t);
}

PROBE("texture modes") {
  hipTextureDesc t = {};
  makeTexture(ofArray(newArray(8, 8)), t);
  t.addressMode[0] = hipAddressModeMirror;
  t.addressMode[1] = hipAddressModeBorder;
  makeTexture(ofArray(newArray(8, 8)), t);
  t.normalizedCoords = 1;
  makeTexture(ofArray(newArray(8, 8)), t);
}

PROBE("surface without flag") {
  hipSurfaceObject_t o;
  auto r = ofArray(newArray(8, 8));
  status(hipCreateSurfaceObject(&o, &r));
  r = ofBytes(deviceBytes(), 64);
  status(hipCreateSurfaceObject(&o, &r));
}

PROBE("texture volume filter") {
  hipArray_t volume = nullptr;
  status(hipMalloc3DArray(&volume, &floats, {8, 8, 8}, 0));
  hipTextureDesc sampler = {};
  sampler.filterMode = hipFilterModeLinear;
  makeTexture(ofArray(volume), sampler);
}

PROBE("mipmap") {
  hipMipmappedArray_t levels;
  status(hipMallocMipmappedArray(&levels, &floats, {8, 8, 0}, 2, 0));
}

PROBE("texture anisotropy") {
  hipTextureDesc sampler = {};
  sampler.maxAnisotropy = 8;
  makeTexture(ofArray(newArray(8, 8)), sampler);
}

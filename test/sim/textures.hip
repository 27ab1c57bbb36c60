// REQUIRES: rocm
// RUN: wavelift run --arch gfx90a --arch gfx1100 %s | FileCheck %s
// CHECK-COUNT-2: PASS
#include "Inputs/expect.h"

struct Objects {
  hipTextureObject_t linear, nearest, blended, volume, layers;
  hipSurfaceObject_t surface;
};

__global__ void write(Objects o) { surf2Dwrite(float(10 * threadIdx.y + threadIdx.x), o.surface, 4 * threadIdx.x, threadIdx.y); }

__global__ void read(Objects o, float *out) {
  *out++ = tex1Dfetch<float2>(o.linear, 1).y;
  *out++ = tex1Dfetch<float2>(o.linear, 2).y;
  for (int x = 0; x < 7; x++) *out++ = tex2D<float>(o.nearest, (x + 0.5f) / 7 + 1, 0.9f);
  *out++ = tex2D<float>(o.blended, 1.75f, 1.0f);
  *out++ = tex2D<float>(o.blended, 99, -3);
  *out++ = tex3D<int>(o.volume, 1.5f, 0.5f, 1.5f);
  *out++ = tex2DLayered<int>(o.layers, 0, 1, 1);
}

hipTextureObject_t makeTexture(hipResourceDesc resource, hipTextureDesc sampling) {
  hipTextureObject_t object;
  OK(hipCreateTextureObject(&object, &resource, &sampling, nullptr));
  return object;
}

int main() {
  Objects objects;
  unsigned char *bytes = managed<unsigned char>(4, 255);
  hipResourceDesc linear = {hipResourceTypeLinear}, plane = {hipResourceTypeArray}, cube = plane;
  linear.res.linear = {bytes, hipCreateChannelDesc<uchar2>(), 4};
  objects.linear = makeTexture(linear, {.readMode = hipReadModeNormalizedFloat});

  hipChannelFormatDesc floats = hipCreateChannelDesc<float>(), integers = hipCreateChannelDesc<int>();
  OK(hipMallocArray(&plane.res.array.array, &floats, 7, 3, hipArraySurfaceLoadStore));
  OK(hipCreateSurfaceObject(&objects.surface, &plane));
  objects.nearest = makeTexture(plane, {.addressMode = {hipAddressModeWrap, hipAddressModeWrap}, .normalizedCoords = 1});
  objects.blended = makeTexture(plane, {{hipAddressModeClamp, hipAddressModeClamp}, hipFilterModeLinear});

  int cells[8] = {0, -1, -2, -3, -4, -5, -6, -7};
  OK(hipMalloc3DArray(&cube.res.array.array, &integers, {2, 2, 2}, 0));
  hipMemcpy3DParms copy = {.srcPtr = {cells, 8, 2, 2}, .dstArray = cube.res.array.array, .extent = {2, 2, 2}, .kind = hipMemcpyHostToDevice};
  OK(hipMemcpy3D(&copy));
  objects.layers = objects.volume = makeTexture(cube, {});

  float *out = managed<float>(13), corner;
  write<<<1, dim3(7, 3)>>>(objects);
  read<<<1, 1>>>(objects, out);
  OK(hipMemcpy2DFromArray(&corner, 4, plane.res.array.array, 24, 2, 4, 1, hipMemcpyDeviceToHost));
  EXPECT(corner == 26 && out[0] == 1 && out[1] == 0);
  for (int x = 0; x < 7; x++) EXPECT(out[2 + x] == 20 + x);
  EXPECT(out[9] == 6.25f && out[10] == 6 && out[11] == -5 && out[12] == -6);
  OK(hipDestroyTextureObject(objects.linear));
  OK(hipFreeArray(plane.res.array.array));
  puts("PASS");
}

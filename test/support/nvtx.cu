// NVTX's ranges reach ROCTX with their texts, whichever way they are given.
// REQUIRES: rocm
// RUN: rm -rf %t && mkdir -p %t/in && cp %s %t/in/main.c && wavelift port %t/in -o %t/out
// RUN: gcc %host-flags -I%t/out %t/out/main.c -o %t/run && %t/run | FileCheck %s

#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

int roctxRangePushA(const char *text) { return printf("push %s\n", text); }
int roctxRangePop(void) { return puts("pop"); }

int main(void) {
  nvtxRangePushA("plain");
  // CHECK: push plain
  nvtxEventAttributes_t event = {0};
  event.version = NVTX_VERSION;
  event.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  event.colorType = NVTX_COLOR_ARGB;
  event.messageType = NVTX_MESSAGE_TYPE_ASCII;
  event.message.ascii = "coloured";
  nvtxRangePushEx(&event);
  // CHECK-NEXT: push coloured
  nvtxDomainHandle_t domain = nvtxDomainCreateA("solver");
  event.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
  event.message.registered = nvtxDomainRegisterStringA(domain, "registered");
  nvtxDomainRangePushEx(domain, &event);
  // CHECK-NEXT: push registered
  nvtxNameOsThreadA(1, "main");
  nvtxDomainRangePop(domain);
  // CHECK-NEXT: pop
}

// The rest of NVTX on ROCTX, whose marks and ranges have only a text. Colours, categories,
// payloads, domains, wide texts and the names of resources are accepted and left out of traces.

#ifndef WAVELIFT_NVTX_H
#define WAVELIFT_NVTX_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#include <roctracer/roctx.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef struct waveliftTraceDomain *nvtxDomainHandle_t;
typedef struct waveliftTraceText *nvtxStringHandle_t;

typedef union nvtxMessageValue_t {
  const char *ascii;
  const wchar_t *unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_t {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

static inline const char *waveliftTraceTextOf(const nvtxEventAttributes_t *event) {
  if (event->messageType == NVTX_MESSAGE_TYPE_ASCII) return event->message.ascii;
  if (event->messageType == NVTX_MESSAGE_TYPE_REGISTERED)
    return (const char *)event->message.registered;
  return "";
}

// A registered text is a copy that lasts as long as the program, as it is in NVTX.
static inline nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t domain,
                                                           const char *text) {
  char *copy = (char *)malloc(strlen(text) + 1);
  (void)domain;
  return (nvtxStringHandle_t)(copy ? strcpy(copy, text) : "");
}

static inline nvtxDomainHandle_t nvtxDomainCreateA(const char *name) {
  (void)name;
  return NULL;
}

#define nvtxInitialize(reserved) ((void)(reserved))
#define nvtxDomainDestroy(domain) ((void)(domain))

#define nvtxMarkEx(event) roctxMarkA(waveliftTraceTextOf(event))
#define nvtxRangePushEx(event) roctxRangePushA(waveliftTraceTextOf(event))
#define nvtxRangeStartEx(event) roctxRangeStartA(waveliftTraceTextOf(event))
#define nvtxMarkW(text) ((void)(text), roctxMarkA(""))
#define nvtxRangePushW(text) ((void)(text), roctxRangePushA(""))
#define nvtxRangeStartW(text) ((void)(text), roctxRangeStartA(""))

#define nvtxDomainMarkEx(domain, event) ((void)(domain), nvtxMarkEx(event))
#define nvtxDomainRangePushEx(domain, event) ((void)(domain), nvtxRangePushEx(event))
#define nvtxDomainRangePop(domain) ((void)(domain), roctxRangePop())
#define nvtxDomainRangeStartEx(domain, event) ((void)(domain), nvtxRangeStartEx(event))
#define nvtxDomainRangeEnd(domain, range) ((void)(domain), roctxRangeStop(range))
#define nvtxDomainNameCategoryA(domain, category, name)                                            \
  ((void)(domain), waveliftTraceName(category, name))

#elif defined(__HIP_PLATFORM_NVIDIA__)
#include <nvtx3/nvToolsExt.h>
#endif

#define waveliftTraceName(resource, name) ((void)(resource), (void)(name))

#endif

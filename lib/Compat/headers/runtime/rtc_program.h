// Code that is compiled at run time cannot count on finding the support headers
// on disk. This creates a program that carries them: rtc_sources.h, which each
// port generates, has their text.

#ifndef WAVELIFT_RTC_PROGRAM_H
#define WAVELIFT_RTC_PROGRAM_H

#include <stdlib.h>
#include <string.h>

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__) ||       \
    defined(__HIP_PLATFORM_SPIRV__)
#include <hip/hiprtc.h>
#define WAVELIFT_RTC(name) hiprtc##name
#define WAVELIFT_RTC_ERROR(name) HIPRTC_ERROR_##name
#else
#include <nvrtc.h>
#define WAVELIFT_RTC(name) nvrtc##name
#define WAVELIFT_RTC_ERROR(name) NVRTC_ERROR_##name
#endif

#ifdef __has_include
#if __has_include("rtc_sources.h")
#include "rtc_sources.h"
#endif
#endif
#ifndef WAVELIFT_RTC_PRELUDE
#define WAVELIFT_RTC_PRELUDE ""
#define WAVELIFT_RTC_HEADERS
#endif
#ifndef WAVELIFT_RTC_NEEDS
#define WAVELIFT_RTC_NEEDS
#endif

static inline WAVELIFT_RTC(Result)
    waveliftRtcCreateProgram(WAVELIFT_RTC(Program) * program, const char *source, const char *name,
                             int count, const char *const *headers, const char *const *names) {
  static const char prelude[] = WAVELIFT_RTC_PRELUDE "#line 1\n";
  // A name, and the line that a program needs if it has that name.
  static const char *const needs[][2] = {WAVELIFT_RTC_NEEDS{NULL, NULL}};
  static const char *const own[][2] = {WAVELIFT_RTC_HEADERS{NULL, NULL}};
  const size_t room = (size_t)count + sizeof own / sizeof *own;
  const char **allHeaders, **allNames;
  char *text;
  size_t bytes = sizeof prelude;
  int total, index, given;
  WAVELIFT_RTC(Result) result;
  if (!source || count < 0 || (count > 0 && (!headers || !names)))
    return WAVELIFT_RTC_ERROR(INVALID_INPUT);
  for (index = 0; needs[index][0]; ++index)
    bytes += strlen(needs[index][1]);
  allHeaders = (const char **)malloc(2 * room * sizeof *headers + bytes + strlen(source));
  if (!allHeaders) return WAVELIFT_RTC_ERROR(OUT_OF_MEMORY);
  allNames = allHeaders + room;
  text = (char *)(allNames + room);
  *text = '\0';
  for (index = 0; needs[index][0]; ++index) {
    for (given = 0; given < count && !strstr(headers[given], needs[index][0]);)
      ++given;
    if (given < count || strstr(source, needs[index][0])) strcat(text, needs[index][1]);
  }
  strcat(strcat(text, prelude), source);
  for (total = 0; total < count; ++total) {
    allHeaders[total] = headers[total];
    allNames[total] = names[total];
  }
  // A header that the caller supplies takes precedence.
  for (index = 0; own[index][0]; ++index) {
    for (given = 0; given < count && strcmp(names[given], own[index][0]) != 0;)
      ++given;
    if (given < count) continue;
    allNames[total] = own[index][0];
    allHeaders[total++] = own[index][1];
  }
  result = WAVELIFT_RTC(CreateProgram)(program, text, name, total, allHeaders, allNames);
  free(allHeaders);
  return result;
}

#undef WAVELIFT_RTC
#undef WAVELIFT_RTC_ERROR

#endif

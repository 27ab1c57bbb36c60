// Run-time compilation with NVRTC's options. Programs often put their options together as they
// run, so that is when they are translated for hipRTC.

#ifndef WAVELIFT_RTC_H
#define WAVELIFT_RTC_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__) ||       \
    defined(__HIP_PLATFORM_SPIRV__)
#include <hip/hiprtc.h>
#include <stdlib.h>
#include <string.h>

// An option by its long and its short name. One that ends in '=' takes a value, which may also be
// the next argument, and the value is appended to a replacement that ends in '*'.
typedef struct waveliftRtcOption {
  const char *longName, *shortName, *replacement;
} waveliftRtcOption;

// The first row that matches counts. Options without a row go to hipRTC as they are.
static const waveliftRtcOption waveliftRtcOptions[] = {
    {"--include-path=", "-I=", "-I*"},
    {"--define-macro=", "-D=", "-D*"},
    {"--undefine-macro=", "-U=", "-U*"},
    {"--pre-include=", "-include=", "--include=*"},
    {"--std=", "-std=", "-std=*"},
    {"--use_fast_math", "-use_fast_math", "-fgpu-approx-transcendentals"},
    {"--fmad=false", "-fmad=false", "-ffp-contract=off"},
    {"--ftz=true", "-ftz=true", "-fgpu-flush-denormals-to-zero"},
    {"--relocatable-device-code=true", "-rdc=true", "-fgpu-rdc"},
    {"--device-c", "-dc", "-fgpu-rdc"},
    {"--device-debug", "-G", "-g"},
    {"--generate-line-info", "-lineinfo", "-gline-tables-only"},
    {"--disable-warnings", "-w", "-w"},
    // Without an architecture, hipRTC compiles for the current device.
    {"--gpu-architecture=", "-arch=", ""},
    // These restate hipRTC's defaults, or only tune NVIDIA's compiler.
    {"--fmad=", "-fmad=", ""},
    {"--ftz=", "-ftz=", ""},
    {"--prec-div=", "-prec-div=", ""},
    {"--prec-sqrt=", "-prec-sqrt=", ""},
    {"--relocatable-device-code=", "-rdc=", ""},
    {"--device-w", "-dw", ""},
    {"--device-as-default-execution-space", "-default-device", ""},
    {"--device-int128", "-device-int128", ""},
    {"--builtin-move-forward=", "-builtin-move-forward=", ""},
    {"--builtin-initializer-list=", "-builtin-initializer-list=", ""},
    {"--maxrregcount=", "-maxrregcount=", ""},
    {"--ptxas-options=", "-Xptxas=", ""},
    {"--dopt=", "-dopt=", ""},
    {"--split-compile=", "-split-compile=", ""},
    {"--diag-suppress=", "-diag-suppress=", ""},
    {"--extra-device-vectorization", "-extra-device-vectorization", ""},
    {"--extensible-whole-program", "-ewp", ""},
    {"--restrict", "-restrict", ""},
    {"--minimal", "-minimal", ""},
};

// The value of the option at `*index` if it has the name, else null. Steps over a separate value.
static inline const char *waveliftRtcMatch(const char *name, const char *const *options, int count,
                                           int *index) {
  const char *option = options[*index];
  const size_t length = strlen(name) - 1;
  if (name[length] != '=') return strcmp(option, name) == 0 ? "" : NULL;
  if (strncmp(option, name, length) != 0) return NULL;
  if (option[length] == '=' || option[length] == ' ') return option + length + 1;
  return option[length] == '\0' && *index + 1 < count ? options[++*index] : NULL;
}

// Writes hipRTC's form of the option at `*index`, which is empty if it needs none.
static inline void waveliftRtcTranslate(char *result, const char *const *options, int count,
                                        int *index) {
  const char *option = options[*index];
  size_t row;
  strcpy(result, option);
  if (strstr(option, "=gfx")) return;
  for (row = 0; row < sizeof waveliftRtcOptions / sizeof *waveliftRtcOptions; ++row) {
    const waveliftRtcOption *known = &waveliftRtcOptions[row];
    const char *value = waveliftRtcMatch(known->longName, options, count, index);
    char *star;
    if (!value) value = waveliftRtcMatch(known->shortName, options, count, index);
    if (!value) continue;
    star = strchr(strcpy(result, known->replacement), '*');
    if (star) strcpy(star, value);
    return;
  }
}

static inline hiprtcResult waveliftRtcCompileProgram(hiprtcProgram program, int count,
                                                     const char *const *options) {
  const size_t longestReplacement = 32;
  size_t bytes = 1;
  const char **translated;
  char *text;
  int index, kept = 0;
  hiprtcResult result;
  if (count < 0 || (count > 0 && !options)) return HIPRTC_ERROR_INVALID_INPUT;
  for (index = 0; index < count; ++index)
    bytes += sizeof *translated + strlen(options[index]) + longestReplacement;
  translated = (const char **)malloc(bytes);
  if (!translated) return HIPRTC_ERROR_OUT_OF_MEMORY;
  text = (char *)(translated + count);
  for (index = 0; index < count; ++index) {
    waveliftRtcTranslate(text, options, count, &index);
    if (*text) translated[kept++] = text;
    text += strlen(text) + 1;
  }
  result = hiprtcCompileProgram(program, kept, translated);
  free(translated);
  return result;
}

#endif
#endif

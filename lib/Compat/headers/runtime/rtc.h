// Run-time compilation with NVRTC's options. Programs often put their options together as they
// run, so that is when they are translated for hipRTC.

#ifndef WAVELIFT_RTC_H
#define WAVELIFT_RTC_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__) ||       \
    defined(__HIP_PLATFORM_SPIRV__)
#include <hip/hiprtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__linux__) && !defined(__cplusplus)
int fileno(FILE *); // Strict C leaves it out.
#endif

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
    // The support headers need C++17.
    {"--std=c++03", "-std=c++03", ""},
    {"--std=c++11", "-std=c++11", ""},
    {"--std=c++14", "-std=c++14", ""},
    {"--std=", "-std=", "-std=*"},
    {"--use_fast_math", "-use_fast_math", "-fgpu-approx-transcendentals"},
    {"--fmad=false", "-fmad=false", "-ffp-contract=off"},
    {"--ftz=true", "-ftz=true", "-fgpu-flush-denormals-to-zero"},
    {"--device-as-default-execution-space", "-default-device", "-default-device"},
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
    {"--pch", "-pch", ""},
    {"--pch-dir=", "-pch-dir=", ""},
    {"--diag-warn=", "-diag-warn=", ""},
    {"--diag-error=", "-diag-error=", ""},
    {"--display-error-number", "-err-no", ""},
    {"--no-display-error-number", "-no-err-no", ""},
    {"--no-source-include", "-no-source-include", ""},
    {"--dlink-time-opt", "-dlto", ""},
    // With -fgpu-rdc there would be only bitcode, and no code to load.
    {"--relocatable-device-code=", "-rdc=", ""},
    {"--device-c", "-dc", ""},
    {"--device-w", "-dw", ""},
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

// hipRTC reads its built-in header after the options, and a macro such as `T` would break it. So
// macros are written to a file that comes later, and that rtc_program.h reads again to hide them
// from the support headers. Returns whether the file has taken the option's place.
static inline int waveliftRtcDefer(FILE *file, const char *option) {
  const int defines = strncmp(option, "-D", 2) == 0;
  const char *name = option + 2, *value;
  if (strcmp(option, "-default-device") == 0)
    return !file ||
           fputs("#ifndef WAVELIFT_RTC_HIDE\n#pragma clang force_cuda_host_device begin\n#endif\n",
                 file) >= 0;
  if (!file || (!defines && strncmp(option, "-U", 2) != 0)) return 0;
  name += strspn(name, " ");
  // These configure the headers.
  if (*name == '_' || strncmp(name, "HIP", 3) == 0 || strncmp(name, "NDEBUG", 6) == 0) return 0;
  fprintf(file, "#undef %.*s\n", (int)strcspn(name, "=("), name);
  value = strchr(name, '=');
  if (defines)
    fprintf(file, "#ifndef WAVELIFT_RTC_HIDE\n#define %.*s %s\n\n#endif\n", (int)strcspn(name, "="),
            name, value ? value + 1 : "1");
  return 1;
}

// NVRTC finds headers beside the file that a program is named after. This is the folder of the
// last program that the thread has created in this file.
typedef struct waveliftRtcHome {
  hiprtcProgram program;
  char folder[4096];
} waveliftRtcHome;

static inline waveliftRtcHome *waveliftRtcLastHome(void) {
  static __thread waveliftRtcHome last;
  return &last;
}

static inline hiprtcResult wavelift_hiprtcCreateProgram(hiprtcProgram *program, const char *source,
                                                        const char *name, int count,
                                                        const char *const *headers,
                                                        const char *const *names) {
  const hiprtcResult result = hiprtcCreateProgram(program, source, name, count, headers, names);
  const char *slash = name ? strrchr(name, '/') : NULL;
  waveliftRtcHome *home = waveliftRtcLastHome();
  home->program = result == HIPRTC_SUCCESS && slash ? *program : NULL;
  if (home->program)
    snprintf(home->folder, sizeof home->folder, "%.*s/", (int)(slash - name), name);
  return result;
}
#define hiprtcCreateProgram wavelift_hiprtcCreateProgram

static inline hiprtcResult waveliftRtcCompileProgram(hiprtcProgram program, int count,
                                                     const char *const *options) {
  const size_t longestReplacement = 32, added = 4;
  const char *rocm = getenv("ROCM_PATH") ? getenv("ROCM_PATH") : "/opt/rocm";
  const waveliftRtcHome *home = waveliftRtcLastHome();
  const char *folder = program && program == home->program ? home->folder : ".";
  size_t bytes = added * (sizeof rocm + 64) + strlen(rocm) + strlen(folder);
  const char **translated;
  char *text;
  int index, kept = 0;
  FILE *macros = NULL;
  hiprtcResult result;
  if (count < 0 || (count > 0 && !options)) return HIPRTC_ERROR_INVALID_INPUT;
  for (index = 0; index < count; ++index)
    bytes += sizeof *translated + strlen(options[index]) + longestReplacement;
  translated = (const char **)malloc(bytes);
  if (!translated) return HIPRTC_ERROR_OUT_OF_MEMORY;
  text = (char *)(translated + count + added);
#ifdef __linux__
  macros = tmpfile();
  if (macros) {
    // NVRTC knows these without a header.
    fputs("#ifndef NULL\n#define NULL __null\n#endif\n"
          "#ifndef assert\n#define assert(condition) __hip_assert(condition)\n#endif\n",
          macros);
    translated[kept++] = text;
    text += sprintf(text, "--include=/proc/self/fd/%d", fileno(macros)) + 1;
    translated[kept++] = text;
    text += sprintf(text, "-DWAVELIFT_RTC_MACROS=\"/proc/self/fd/%d\"", fileno(macros)) + 1;
  }
#endif
  for (index = 0; index < count; ++index) {
    waveliftRtcTranslate(text, options, count, &index);
    if (*text && !waveliftRtcDefer(macros, text)) translated[kept++] = text;
    text += strlen(text) + 1;
  }
  // hipRTC has only some of HIP's headers built in, and bfloat16 is not among them.
  translated[kept++] = text;
  text += sprintf(text, "-idirafter%s/include", rocm) + 1;
  translated[kept++] = text;
  sprintf(text, "-idirafter%s", folder);
  if (macros) fflush(macros);
  result = hiprtcCompileProgram(program, kept, translated);
  if (macros) fclose(macros);
  free(translated);
  return result;
}

#endif
#endif

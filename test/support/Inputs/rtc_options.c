// Prints what hipRTC is given when the program's arguments are NVRTC's options.
#include <stdio.h>
#include <wavelift/rtc.h>

hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int count, const char *const *options) {
  for (int i = 0; i < count; ++i) printf("[%s]", options[i]);
  puts("");
  // The first option names the file that has the macros.
  FILE *macros = fopen(strchr(options[0], '=') + 1, "r");
  for (int c; (c = getc(macros)) != EOF;) putchar(c);
  fclose(macros);
  return HIPRTC_SUCCESS;
}

int main(int count, const char *const *arguments) {
  return waveliftRtcCompileProgram(NULL, count - 1, arguments + 1);
}

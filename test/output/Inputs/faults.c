/* Preloaded, it makes the Nth call that changes a file go wrong.
 * FAULT is "kill", "full" (this and all later writes fail) or "edit" (the file
 * FAULT_FILE is changed behind wavelift's back). */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The programs that wavelift starts are spared. */
__attribute__((constructor)) static void spare_children(void) { unsetenv("LD_PRELOAD"); }

static int fails(int needs_space) {
  static int calls;
  const char *fault = getenv("FAULT");
  const int at = atoi(getenv("FAULT_AT"));
  if (++calls < at) return 0;
  if (!strcmp(fault, "kill")) raise(SIGKILL);
  if (!strcmp(fault, "edit") && calls == at) {
    FILE *file = fopen(getenv("FAULT_FILE"), "a");
    fputs("// edited\n", file);
    fclose(file);
  }
  errno = ENOSPC;
  return !strcmp(fault, "full") && (needs_space || calls == at);
}

#define WRAP(Result, name, condition, parameters, ...)                    \
  Result name parameters {                                                \
    if (condition) return -1;                                             \
    return ((Result(*) parameters)dlsym(RTLD_NEXT, #name))(__VA_ARGS__); \
  }
WRAP(ssize_t, write, fd > 2 && fails(1), (int fd, const void *from, size_t size), fd, from, size)
WRAP(int, mkdir, fails(1), (const char *path, mode_t mode), path, mode)
WRAP(int, link, fails(1), (const char *from, const char *to), from, to)
WRAP(int, rename, fails(0), (const char *from, const char *to), from, to)
WRAP(int, renameat2, fails(0), (int a, const char *from, int b, const char *to, unsigned flags), a, from, b, to, flags)
WRAP(int, chmod, fails(0), (const char *path, mode_t mode), path, mode)
WRAP(int, unlink, !strcmp(getenv("FAULT"), "kill") && fails(0), (const char *path), path)

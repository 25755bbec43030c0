// Any failed check ends the program.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "druse/c.h"

#define SIZED(type, ...) (&(type){.struct_size = sizeof(type), __VA_ARGS__})
#define CHECK(condition) check((condition), #condition, __LINE__)
#define OK(call) CHECK((call) == DRUSE_OK)
#define FAILS(call, status, words) \
  CHECK((call) == (status) && strstr(druse_last_error()->text, (words)) != NULL)
#define REFUSED(call, words) FAILS(call, DRUSE_ERROR_INVALID_ARGUMENT, words)

static inline void check(int holds, const char* condition, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\nThe last error: %s\n", line, condition, druse_last_error()->text);
  exit(1);
}

/* SPDX-License-Identifier: GPL-2.0-only */
/* What perf's names mean. A recording and its text must agree on it, to be merged and compared. */
#ifndef FLAME_INPUT_PERF_NAMES_H
#define FLAME_INPUT_PERF_NAMES_H

#include "base/outbuf.h"
#include "profile/profile.h"

/* Appends an event's name without its kind of core: "cpu_atom/cycles/P" is "cycles:P". */
void perf_names__write_event(const char *name, struct outbuf *out);

/* Whether the event @name is @bare, with or without modifiers. */
bool perf_names__is_event(const char *name, const char *bare);

/* Whether the file at @path holds, or names, code that was made at run time. */
bool perf_names__is_jit(const char *path);

/* What kind of code is at @address in the file at @path. */
enum image_kind perf_names__image_kind(const char *path, u64 address);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The rows of the table in input.c. NAME__matches() judges by what waits in @lines, which is
 * the first block. NAME__read() fills @profile, and returns 0 or a negative errno.
 */
#ifndef FLAME_INPUT_READERS_H
#define FLAME_INPUT_READERS_H

#include "input/lines.h"

#define TOO_DEEP "has a stack deeper than the limit of 1,000,000 frames"

bool recording__matches(const struct lines *lines);
int recording__hand_on(struct lines *lines, struct profile *profile);

/* Kinds that we know and do not read: the error names the kind, and what to do with it. */
bool unreadable__matches(const struct lines *lines);
int unreadable__refuse(struct lines *lines, struct profile *profile);

bool binary__matches(const struct lines *lines);
int binary__refuse(struct lines *lines, struct profile *profile);

bool json__matches(const struct lines *lines);
int json__read(struct lines *lines, struct profile *profile);

/* The two that json__read() chooses from. */
int cpuprofile__read(struct lines *lines, struct profile *profile);
int speedscope__read(struct lines *lines, struct profile *profile);

bool pprof__matches(const struct lines *lines);
int pprof__read(struct lines *lines, struct profile *profile);

bool svg__matches(const struct lines *lines);
int svg__read(struct lines *lines, struct profile *profile);

bool bpftrace__matches(const struct lines *lines);
int bpftrace__read(struct lines *lines, struct profile *profile);

bool counted_stacks__matches(const struct lines *lines);
int counted_stacks__read(struct lines *lines, struct profile *profile);

bool perf_text__matches(const struct lines *lines);
int perf_text__read(struct lines *lines, struct profile *profile);

int folded_text__read(struct lines *lines, struct profile *profile);

#endif

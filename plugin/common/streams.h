/* SPDX-License-Identifier: GPL-2.0-only */
/* Standard input, output and error, as we were given them. */
#ifndef FLAME_COMMON_STREAMS_H
#define FLAME_COMMON_STREAMS_H

/* Takes the places of those that are closed, lest a file get one. Using them still fails. */
void streams__reserve(void);

/*
 * For flame.so, since perf prints to standard output at times: sends that to standard
 * error, and returns a descriptor for the real one, or a negative errno.
 */
int streams__take_stdout(void);

#endif

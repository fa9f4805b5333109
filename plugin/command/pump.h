/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Carries the records of perf record to perf script, and never waits for either. It holds what
 * perf script is not ready for, with each stack trimmed to what it fills, and adds ticks.
 */
#ifndef FLAME_COMMAND_PUMP_H
#define FLAME_COMMAND_PUMP_H

#include <poll.h>

#include "perfdata/header.h"
#include "perfdata/reader.h"

struct pump {
	struct record_reader reader;
	struct header header;
	int from, to; /* -1 once closed */
	struct outbuf backlog;
	size_t sent; /* of that */
	bool is_damaged;
	u64 nr_records, nr_samples, nr_lost;
	u64 latest; /* time of any record */
	bool has_begun; /* the header is whole */
	s32 program; /* its pid, or 0 */
	bool program_is_recorded, program_has_ended;

	/* Optional: is told of each file that is mapped. */
	void (*mapped)(void *state, pid_t pid, const char *path);
	void *state;
};

/* Takes @from, whose 16 bytes of header have been read, and @to. */
void pump__init(struct pump *pump, int from, int to);
void pump__exit(struct pump *pump);

/* What pump__move() waits for. Both descriptors are -1 once all is done. */
void pump__poll_for(const struct pump *pump, struct pollfd fds[2]);

/* Reads and writes what can be, up to a bounded amount. Returns whether ->from has run dry. */
bool pump__move(struct pump *pump);

/* Waits up to 10 ms for records, and holds them: perf script gets none. */
void pump__gather(struct pump *pump);

/* Adds a tick at @time, or at the latest record if that is later. @flags are those of tick.h. */
void pump__tick(struct pump *pump, u64 time, u16 flags);

/* Has perf script deliver all that it holds. Only when no earlier record can still come. */
void pump__end_rounds(struct pump *pump);

/* Ends the records in a way that tells flame.so that they are not whole. */
void pump__cut_short(struct pump *pump);

#endif

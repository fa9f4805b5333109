/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The two kinds of line that perf script prints, where -F can leave out any field:
 *
 *	COMM PID/TID [CPU] TIME: PERIOD EVENT: REST
 *		ADDRESS SYMBOL+OFFSET (FILE)
 */
#ifndef FLAME_INPUT_PERF_LINE_H
#define FLAME_INPUT_PERF_LINE_H

#include "input/span.h"

/* With -F +srcline, it ends the line of the source, not that of the frame. */
#define INLINED_MARK " (inlined)"

/* In place of a symbol: the address is a cookie. */
#define COOKIE_MARK "(cookie)"

/* The line that opens a sample. */
struct perf_heading {
	struct span comm, event;
	struct span rest; /* a tracepoint's fields; without a call chain, the only frame */
	s32 pid, tid, cpu; /* -1 if not printed */
	u64 time, period;
	bool has_time, has_period;

	/* With deferred unwinding, a cookie ties the user's frames to the kernel's. */
	bool is_deferred; /* this opens no sample, but the user's frames of earlier ones */
	u64 cookie; /* of a sample, it is in the last frame */
};

struct perf_frame {
	u64 address;
	struct span symbol, path; /* empty if not known */
	bool inlined;
};

/*
 * Any text is a heading, if only a thread's name. Returns whether this one is
 * surely a heading: whether it has a time, or an event after a number.
 */
bool perf_heading__parse(struct perf_heading *heading, struct span line);

/* The part of ->rest that is a frame; empty if there is none. */
struct span perf_heading__frame(const struct perf_heading *heading);

bool perf_frame__parse(struct perf_frame *frame, struct span line);

/* Whether @line is what -F +srcline prints under a frame: "file.c:12" or "libc.so.6[1a2b]". */
bool perf_line__is_source(struct span line);

#endif

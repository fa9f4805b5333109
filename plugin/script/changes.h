/* SPDX-License-Identifier: GPL-2.0-only */
/* The records that change what an address or a thread is called. */
#ifndef FLAME_SCRIPT_CHANGES_H
#define FLAME_SCRIPT_CHANGES_H

#include "address_space.h"
#include "base/string_pool.h"
#include "records.h"

enum change_kind {
	CHANGE_KERNEL, /* its mappings or symbols */
	CHANGE_MAP,
	CHANGE_NAME,
	CHANGE_FORK,
	CHANGE_EXIT,
};

struct task_change {
	u64 due; /* when perf applies it: later than ->time if the record came too late for that */
	u64 round; /* in which it was read, if too late; else 0 */
	u64 time;
	u64 sequence; /* in the file */
	enum change_kind kind;
	s32 pid, tid;
	union {
		struct mapping mapping;
		const char *name;
		struct {
			s32 pid, tid;
			bool inherits; /* the mappings; not if it ran before perf record did */
		} parent;
	};
};

typedef ARRAY(struct task_change) change_list;

/*
 * Fills in all of @change but its place in the order; its strings go to @strings.
 * Returns 1, 0 if @record is no change, or -ENOMEM.
 */
int change__read(struct task_change *change, const struct record *record,
		 struct string_pool *strings);

/* perf's order. */
bool change__is_before(const void *a, const void *b);

#endif

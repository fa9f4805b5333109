/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The processes that perf flame was asked about, with their descendants. For their wakers it
 * has to record the whole system. It says whom it meant in the name of an event, so that the
 * recording is drawn alike every time.
 */
#ifndef FLAME_FOLD_SCHED_FAMILY_H
#define FLAME_FOLD_SCHED_FAMILY_H

#include "perfdata/header.h"

/* FAMILY_LAUNCHED follows it, or process ids with a '-' between them. */
#define FAMILY_EVENT "switches-of-"
#define FAMILY_LAUNCHED "program"

struct relative {
	s32 pid;
	bool is_member; /* no longer, once a stranger has the id */
};

struct family {
	bool is_chosen; /* else all processes belong to it */
	bool awaits_launch;
	s32 launcher; /* 0 until perf has named it */
	TABLE(struct relative);
};

/* These return 0 or -ENOMEM. */
int family__init(struct family *family, const struct header *header);
int family__process_record(struct family *family, const struct record *record);

/* Returns 1, 0 or -ENOMEM. */
static inline int family__has(struct family *family, s32 pid)
{
	if (likely(!family->is_chosen))
		return 1;

	int id = table__find(family, &pid, sizeof(pid));

	return id >= 0 ? family->at[id].is_member : id == -ENOENT ? 0 : id;
}

/* Safe on all zeros. */
static inline void family__exit(struct family *family)
{
	table__exit(family);
}

#endif

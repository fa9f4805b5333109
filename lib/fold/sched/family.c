// SPDX-License-Identifier: GPL-2.0-only
#include "fold/sched/family.h"

/* What perf calls the process that it has forked, until that becomes the program. */
#define LAUNCHER "perf-exec"

static int set_member(struct family *family, s32 pid, bool is_member)
{
	int id = table__intern(family, &(struct relative){ .pid = pid }, sizeof(pid));

	if (id < 0)
		return id;
	family->at[id].is_member = is_member;
	return 0;
}

int family__init(struct family *family, const struct header *header)
{
	struct bytes events = header->features[FEATURE_EVENT_DESC];
	size_t length = strlen(FAMILY_EVENT);

	*family = (struct family){};
	events.at =
		events.at ? memmem(events.at, bytes__left(&events), FAMILY_EVENT, length) : NULL;
	if (!events.at)
		return 0;
	events.at += length;

	char *at = (char *)bytes__string(&events);

	family->is_chosen = true;
	family->awaits_launch = !strncmp(at, FAMILY_LAUNCHED, strlen(FAMILY_LAUNCHED));
	for (s32 pid; (pid = (s32)strtol(at, &at, 10)); at += *at == '-') {
		if (set_member(family, pid, true))
			return -ENOMEM;
	}
	return 0;
}

int family__process_record(struct family *family, const struct record *record)
{
	if (family->awaits_launch && record->type == PERF_RECORD_COMM) {
		struct bytes name =
			bytes__from(record->bytes, offsetof(struct perf_record_comm, comm));
		s32 pid = (s32)RECORD_U32(record, comm, pid);
		bool is_launcher = !strcmp(bytes__string(&name), LAUNCHER);

		/* Its waits count from its exec on, as they do without --wakers. */
		if (is_launcher)
			family->launcher = pid;
		if (is_launcher || !pid || pid != family->launcher)
			return 0;
		family->awaits_launch = false;
		return set_member(family, pid, true);
	}
	if (!family->is_chosen || record->type != PERF_RECORD_FORK)
		return 0;

	s32 pid = (s32)RECORD_U32(record, fork, pid);
	int parent = family__has(family, (s32)RECORD_U32(record, fork, ppid));
	int former = family__has(family, pid);

	if (parent < 0 || former < 0)
		return -ENOMEM;
	/* A fork without a time stands for a process that was there before the recording. */
	return parent != former && record->time ? set_member(family, pid, parent) : 0;
}

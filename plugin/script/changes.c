// SPDX-License-Identifier: GPL-2.0-only
#include "changes.h"

#include <sys/mman.h>

#include "header.h"

#define MISC_MMAP_BUILD_ID (1 << 14) /* from Linux 5.12 */

static const char *intern(struct string_pool *strings, const char *text)
{
	int id = string_pool__add(strings, text);

	return id < 0 ? NULL : string_pool__text(strings, id);
}

static int read_mapping(struct mapping *mapping, const struct record *record,
			struct string_pool *strings)
{
	bool extended = record->type == PERF_RECORD_MMAP2;
	char build_id[BUILD_ID_TEXT_SIZE] = "";
	const char *path = record__mapped_path(record);

	if (extended && record->misc & MISC_MMAP_BUILD_ID && *path) {
		const struct perf_record_mmap2 *mmap2 = (const void *)record->bytes.at;
		const u8 *id = (const u8 *)mmap2 + offsetof(struct perf_record_mmap2, build_id);
		u8 size = record->bytes.at[offsetof(struct perf_record_mmap2, build_id_size)];

		build_id__format(build_id, id,
				 size < sizeof(mmap2->build_id) ? size : sizeof(mmap2->build_id));
	}
	*mapping = (struct mapping){
		.start = RECORD_U64(record, mmap, start),
		.end = RECORD_U64(record, mmap, start) + RECORD_U64(record, mmap, len),
		.offset = strcmp(path, "[vdso]") ? RECORD_U64(record, mmap, pgoff) : 0,
		.inode = extended && !*build_id ? RECORD_U64(record, mmap2, ino) : 0,
		.path = intern(strings, path),
		.build_id = intern(strings, build_id),
	};
	if (!mapping->path || !mapping->build_id)
		return -ENOMEM;
	/* To perf, huge pages are anonymous, and a 32-bit program's vDSO has another name. */
	if ((extended && RECORD_U32(record, mmap2, flags) & MAP_HUGETLB) ||
	    (path[0] != '/' && (strcmp(path, "[vdso]") != 0 || mapping->start <= UINT32_MAX)))
		mapping->path = NULL;
	return 1;
}

int change__read(struct task_change *change, const struct record *record,
		 struct string_pool *strings)
{
	u16 mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct bytes name;

	/* A guest has processes of its own. */
	if (is_guest_mode(mode))
		return 0;
	change->kind = CHANGE_KERNEL;
	change->pid = (s32)RECORD_U32(record, comm, pid);
	change->tid = (s32)RECORD_U32(record, comm, tid);
	switch (record->type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		if (mode == PERF_RECORD_MISC_KERNEL)
			return 1;
		change->kind = CHANGE_MAP;
		return read_mapping(&change->mapping, record, strings);
	case PERF_RECORD_COMM:
		name = bytes__from(record->bytes, offsetof(struct perf_record_comm, comm));
		change->kind = CHANGE_NAME;
		change->name = intern(strings, bytes__string(&name));
		return change->name ? 1 : -ENOMEM;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		change->kind = record->type == PERF_RECORD_FORK ? CHANGE_FORK : CHANGE_EXIT;
		change->tid = (s32)RECORD_U32(record, fork, tid);
		change->parent.pid = (s32)RECORD_U32(record, fork, ppid);
		change->parent.tid = (s32)RECORD_U32(record, fork, ptid);
		change->parent.inherits = !(record->misc & PERF_RECORD_MISC_FORK_EXEC);
		return 1;
	default:
		return record->type == PERF_RECORD_KSYMBOL || record->type == PERF_RECORD_BPF_EVENT;
	}
}

bool change__is_before(const void *left, const void *right)
{
	const struct task_change *a = left, *b = right;

	if (a->due != b->due)
		return a->due < b->due;
	if (a->round != b->round)
		return a->round < b->round;
	return a->time != b->time ? a->time < b->time : a->sequence < b->sequence;
}

/* SPDX-License-Identifier: GPL-2.0-only */
/* The build ids that a recording lists by path: in its header, or in records of a pipe. */
#ifndef FLAME_PERFDATA_BUILD_IDS_H
#define FLAME_PERFDATA_BUILD_IDS_H

#include "base/outbuf.h"
#include "base/string_pool.h"
#include "elf/build_id.h"
#include "perfdata/record.h"

#define BUILD_ID_MAX 20

struct listed_id {
	u8 bytes[BUILD_ID_MAX];
	u8 size;
};

/* All zeros is an empty list. */
struct build_ids {
	struct string_pool paths;
	ARRAY(struct listed_id) ids; /* by path */
};

/* Adds the records in @list. As for perf, a path's last one counts. Returns 0 or -ENOMEM. */
int build_ids__add(struct build_ids *build_ids, struct bytes list);

/* Lists under @path the id that an mmap @record may have. Returns 0 or -ENOMEM. */
int build_ids__add_mapped(struct build_ids *build_ids, const char *path,
			  const struct record *record);

/* Leaves @text empty if @path has none. */
void build_ids__find(const struct build_ids *build_ids, const char *path,
		     char text[BUILD_ID_TEXT_SIZE]);

void build_ids__exit(struct build_ids *build_ids);

/* Appends a record for build_ids__add(). @text is in hex; one that is too long is left out. */
void build_id__write_record(const char *path, const char *text, bool kernel, struct outbuf *out);

/* The build id in an mmap record, which has one with "perf record --buildid-mmap". */
void record__build_id(const struct record *record, char text[BUILD_ID_TEXT_SIZE]);

#endif

// SPDX-License-Identifier: GPL-2.0-only
#include "perfdata/build_ids.h"

#include <limits.h>
#include <sys/param.h>

#define MISC_MMAP_BUILD_ID (1 << 14) /* from Linux 5.12 */

static int set_id(struct build_ids *build_ids, const char *name, const char *id, u8 length)
{
	int path = string_pool__add(&build_ids->paths, name);

	if (path < 0 || array__resize(&build_ids->ids, build_ids->paths.nr))
		return -ENOMEM;
	memcpy(build_ids->ids.at[path].bytes, id, BUILD_ID_MAX);
	build_ids->ids.at[path].size = MIN(length, BUILD_ID_MAX);
	return 0;
}

int build_ids__add(struct build_ids *build_ids, struct bytes list)
{
	while (bytes__left(&list)) {
		struct bytes header = bytes__from(list, offsetof(struct perf_event_header, misc));
		u16 misc = bytes__u16(&header), size = bytes__u16(&header);
		struct bytes entry = bytes__slice(&list, size);
		struct bytes name =
			bytes__from(entry, offsetof(struct perf_record_header_build_id, filename));

		if (name.failed)
			break;

		const char *id = entry.at + offsetof(struct perf_record_header_build_id, data);
		u8 length = misc & PERF_RECORD_MISC_BUILD_ID_SIZE ? id[BUILD_ID_MAX] : BUILD_ID_MAX;

		if (set_id(build_ids, bytes__string(&name), id, length))
			return -ENOMEM;
	}
	return 0;
}

void build_ids__find(const struct build_ids *build_ids, const char *path,
		     char text[BUILD_ID_TEXT_SIZE])
{
	int id = string_pool__find(&build_ids->paths, path);

	text[0] = '\0';
	if (id >= 0 && id < (int)build_ids->ids.nr)
		build_id__format(text, build_ids->ids.at[id].bytes, build_ids->ids.at[id].size);
}

void build_ids__exit(struct build_ids *build_ids)
{
	string_pool__exit(&build_ids->paths);
	array__exit(&build_ids->ids);
}

#define MAPPED_ID(record) ((record)->bytes.at + offsetof(struct perf_record_mmap2, build_id))

/* The path comes last, so a record that has one holds the id. */
static u8 size_of_id(const struct record *record)
{
	if (record->type != PERF_RECORD_MMAP2 || !(record->misc & MISC_MMAP_BUILD_ID) ||
	    !*record__mapped_path(record))
		return 0;
	return MIN((u8)record->bytes.at[offsetof(struct perf_record_mmap2, build_id_size)],
		   BUILD_ID_MAX);
}

int build_ids__add_mapped(struct build_ids *build_ids, const char *path,
			  const struct record *record)
{
	u8 size = size_of_id(record);

	return size ? set_id(build_ids, path, MAPPED_ID(record), size) : 0;
}

void build_id__write_record(const char *path, const char *text, bool kernel, struct outbuf *out)
{
	size_t length = strlen(path),
	       padding = 8 - (sizeof(struct perf_record_header_build_id) + length) % 8;
	struct perf_record_header_build_id record = {
		.header = { PERF_RECORD_HEADER_BUILD_ID,
			    PERF_RECORD_MISC_BUILD_ID_SIZE |
				    (kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER),
			    sizeof(record) + length + padding },
		.pid = -1,
	};

	if (!*text || strlen(text) > 2UL * BUILD_ID_MAX || length >= PATH_MAX)
		return;
	for (; *text; text += 2)
		record.data[record.size++] = strtoul((char[]){ text[0], text[1], 0 }, NULL, 16);
	outbuf__write(out, &record, sizeof(record));
	outbuf__write(out, path, length);
	outbuf__write(out, (char[8]){}, padding);
}

void record__build_id(const struct record *record, char text[BUILD_ID_TEXT_SIZE])
{
	u8 size = size_of_id(record);

	text[0] = '\0';
	if (size)
		build_id__format(text, MAPPED_ID(record), size);
}

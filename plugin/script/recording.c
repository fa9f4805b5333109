// SPDX-License-Identifier: GPL-2.0-only
#include "recording.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "records.h"

#define MAGIC 0x32454c4946524550ULL /* "PERFILE2" */
#define PIPE_HEADER_SIZE 16
#define FILE_HEADER_SIZE 104
#define FEATURE_BITS_OFFSET 72
#define SECTION_SIZE 16

#define WANTED_FEATURES                                                                  \
	(1U << FEATURE_TRACING_DATA | 1U << FEATURE_BUILD_ID | 1U << FEATURE_HOSTNAME |  \
	 1U << FEATURE_OSRELEASE | 1U << FEATURE_ARCH | 1U << FEATURE_CPUDESC |          \
	 1U << FEATURE_CMDLINE | 1U << FEATURE_DIR_FORMAT | 1U << FEATURE_CPU_PMU_CAPS | \
	 1U << FEATURE_CLOCK_DATA)

/* The fields that decide where a record's time lies. */
#define LAYOUT_BITS                                                                     \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
	 PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU)

struct loader {
	struct recording *recording;
	int fd;
	u64 file_size;
	u64 budget; /* sections that overlap cannot make us hold the file many times */
	int error;
};

/* A copy of a part of the file; empty and failed if that is not all there. */
static struct bytes load(struct loader *loader, u64 offset, u64 size)
{
	struct bytes none = { "", "", loader->recording->swap, true };

	none.end = none.at;
	if (offset > loader->file_size || size > loader->file_size - offset ||
	    size > loader->budget)
		return none;
	loader->budget -= size;

	char *copy = arena__alloc(&loader->recording->arena, size);

	if (!copy)
		loader->error = -ENOMEM;
	if (!copy || pread(loader->fd, copy, size, (off_t)offset) != (ssize_t)size)
		return none;
	return (struct bytes){ copy, copy + size, none.swap, false };
}

static struct bytes load_section(struct loader *loader, struct bytes *section)
{
	u64 offset = bytes__u64(section), size = bytes__u64(section);

	return load(loader, offset, size);
}

/* The flags are a C bit field, which a big-endian compiler fills from each byte's top. */
static bool attr_flag(struct bytes attr, unsigned int bit)
{
	struct bytes flags =
		bytes__from(attr, offsetof(struct perf_event_attr, read_format) + 8 + bit / 8);
	const char *byte = bytes__take(&flags, 1);
	bool big_endian = (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) != attr.swap;

	return byte && (u8)*byte >> (big_endian ? 7 - bit % 8 : bit % 8) & 1;
}

#define ATTR_SAMPLE_ID_ALL 18

static int add_event(struct recording *recording, struct bytes attr, struct bytes ids)
{
	struct recorded_event event = {
		.type = bytes__u32_at(attr, offsetof(struct perf_event_attr, type)),
		.config = bytes__u64_at(attr, offsetof(struct perf_event_attr, config)),
		.sample_type = bytes__u64_at(attr, offsetof(struct perf_event_attr, sample_type)),
		.read_format = bytes__u64_at(attr, offsetof(struct perf_event_attr, read_format)),
		.sample_id_all = attr_flag(attr, ATTR_SAMPLE_ID_ALL),
	};
	int index = array__push(&recording->events, event);

	if (index < 0)
		return index;
	if ((event.sample_type ^ recording->events.at[0].sample_type) & LAYOUT_BITS)
		recording->one_layout = false;
	recording->timed &= event.sample_id_all && event.sample_type & PERF_SAMPLE_TIME;
	while (bytes__left(&ids) >= 8) {
		struct sample_id id = { bytes__u64(&ids), index };

		if (table__intern(&recording->ids, &id, sizeof(id.id)) < 0)
			return -ENOMEM;
	}
	return 0;
}

/* The bitmap is of the writer's longs. As perf does, tell their size by the host name's bit. */
static u32 feature_bits(struct bytes header)
{
	u32 bits = bytes__u64_at(header, FEATURE_BITS_OFFSET);

	if (!(bits & 1U << FEATURE_HOSTNAME) && header.swap)
		return bytes__u32_at(header, FEATURE_BITS_OFFSET) ?: bits;
	return bits;
}

static void read_features(struct loader *loader, u32 bits, u64 offset)
{
	struct bytes table = load(loader, offset, (u64)__builtin_popcount(bits) * SECTION_SIZE);

	for (unsigned int feature = 0; feature < 32; feature++) {
		if (!(bits >> feature & 1))
			continue;

		struct bytes section = bytes__slice(&table, SECTION_SIZE);
		u64 start = bytes__u64_at(section, 0), size = bytes__u64_at(section, 8);

		if (section.failed || saturating_add(start, size) > loader->file_size)
			loader->recording->damage = "the recording is cut short";
		else if (WANTED_FEATURES >> feature & 1)
			loader->recording->features[feature] = load(loader, start, size);
	}
}

static int add_extent(struct recording *recording, int fd, u64 start, u64 end)
{
	if (array__push(&recording->extents, (struct extent){ fd, start, end }) >= 0)
		return 0;
	close(fd);
	return -ENOMEM;
}

static u64 size_of(int fd)
{
	struct stat st;

	return !fstat(fd, &st) && S_ISREG(st.st_mode) ? st.st_size : 0;
}

/* "perf record --threads" writes its samples to data.0, data.1, ... beside the header's file. */
static int add_directory(struct recording *recording, int header_fd)
{
	char link[32], path[PATH_MAX + 16];

	snprintf(link, sizeof(link), "/proc/self/fd/%d", header_fd);

	ssize_t length = readlink(link, path, PATH_MAX);

	for (unsigned int i = 0; length > 0; i++) {
		snprintf(path + length, sizeof(path) - length, ".%u", i);

		int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);

		if (fd < 0)
			break;
		if (add_extent(recording, fd, 0, size_of(fd)))
			return -ENOMEM;
	}
	return 0;
}

static int read_file_header(struct loader *loader)
{
	struct recording *recording = loader->recording;
	struct bytes header = load(loader, 0, FILE_HEADER_SIZE), fields = bytes__from(header, 16);
	u64 attr_size = bytes__u64(&fields);
	struct bytes attrs = load_section(loader, &fields);
	u64 start = bytes__u64(&fields), size = bytes__u64(&fields);

	recording->extents.at[0].start = start;
	recording->extents.at[0].end = saturating_add(start, size);
	while (attr_size > SECTION_SIZE && bytes__left(&attrs) >= attr_size) {
		struct bytes attr = bytes__slice(&attrs, attr_size - SECTION_SIZE);

		if (add_event(recording, attr, load_section(loader, &attrs)))
			return -ENOMEM;
	}
	if (!size) {
		recording->damage = "perf record did not finish writing the recording";
		recording->extents.at[0].end = loader->file_size;
		return 0;
	}
	read_features(loader, feature_bits(header), recording->extents.at[0].end);
	return recording->features[FEATURE_DIR_FORMAT].at ? add_directory(recording, loader->fd) :
							    0;
}

/* What comes before the first sample. In pipe format that is the whole header. */
static int read_prelude(struct loader *loader)
{
	struct recording *recording = loader->recording;
	struct record_reader reader CLEANUP(record_reader__exit) = { .recording = recording };
	struct record record;
	int more;

	while ((more = record_reader__next(&reader, &record)) > 0 &&
	       record.type != PERF_RECORD_SAMPLE && !reader.inflater) {
		struct bytes body = bytes__from(record.bytes, sizeof(struct perf_event_header));
		u64 size = bytes__left(&record.bytes);

		if (record.type == PERF_RECORD_MMAP || record.type == PERF_RECORD_MMAP2) {
			/* Here pgoff is the address of the symbol that the name ends in. */
			if (!strcmp(record__mapped_path(&record), "[kernel.kallsyms]_text"))
				recording->kernel_text = RECORD_U64(&record, mmap, pgoff);
		} else if (record.type == PERF_RECORD_AUXTRACE_INFO) {
			recording->has_trace = true;
		} else if (!recording->pipe_format) {
			continue;
		} else if (record.type == PERF_RECORD_HEADER_ATTR) {
			struct bytes attr = bytes__slice(
				&body, bytes__u32_at(body, offsetof(struct perf_event_attr, size)));

			if (add_event(recording, attr, body))
				return -ENOMEM;
		} else if (record.type == PERF_RECORD_HEADER_TRACING_DATA) {
			recording->features[FEATURE_TRACING_DATA] =
				load(loader, record.offset + size, bytes__u32(&body));
		} else if (record.type == PERF_RECORD_HEADER_FEATURE) {
			u64 feature = bytes__u64(&body), rest = bytes__left(&body);

			if (feature < NR_FEATURES && WANTED_FEATURES >> feature & 1)
				recording->features[feature] =
					load(loader, record.offset + size - rest, rest);
		}
	}
	return more == -ENOMEM ? more : 0;
}

int recording__init(struct recording *recording, int fd)
{
	struct loader loader = { .recording = recording, .fd = fd, .file_size = size_of(fd) };

	loader.budget = loader.file_size * 2;
	*recording = (struct recording){ .timed = true, .one_layout = true };
	if (add_extent(recording, fd, PIPE_HEADER_SIZE, loader.file_size))
		return -ENOMEM;

	struct bytes header = load(&loader, 0, PIPE_HEADER_SIZE);

	recording->swap = header.swap = bytes__u64(&header) == bswap_64(MAGIC);
	recording->pipe_format = bytes__u64(&header) == PIPE_HEADER_SIZE;
	if ((!recording->pipe_format && read_file_header(&loader)) || read_prelude(&loader))
		return -ENOMEM;
	return loader.error;
}

static bool is_recording(int fd)
{
	u64 magic;

	return size_of(fd) && pread(fd, &magic, sizeof(magic), 0) == sizeof(magic) &&
	       (magic == MAGIC || magic == bswap_64(MAGIC));
}

/* perf may have inherited other recordings; its own is the one that @hint names. */
static bool is_named(int fd, const char *hint)
{
	struct stat opened, named;

	if (hint && !strcmp(hint, "-"))
		return fd == STDIN_FILENO;
	return !fstat(fd, &opened) && !stat(hint ?: "perf.data", &named) &&
	       opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

static bool reads_a_pipe(const char *hint)
{
	struct stat st;

	if (hint && strcmp(hint, "-") != 0)
		return !stat(hint, &st) && S_ISFIFO(st.st_mode);
	return !fstat(STDIN_FILENO, &st) && (hint ? !S_ISREG(st.st_mode) : S_ISFIFO(st.st_mode));
}

int recording__find(struct recording *recording, const char *hint)
{
	DIR *descriptors = reads_a_pipe(hint) ? NULL : opendir("/proc/self/fd");
	int found = -1;

	*recording = (struct recording){};
	if (!descriptors)
		return 0;
	for (struct dirent *entry; (entry = readdir(descriptors));) {
		int fd = (int)strtol(entry->d_name, NULL, 10);

		if (entry->d_name[0] != '.' && is_recording(fd) &&
		    (found < 0 || !is_named(found, hint)))
			found = fd;
	}
	closedir(descriptors);
	if (found >= 0)
		found = fcntl(found, F_DUPFD_CLOEXEC, 3);
	return found < 0 ? 0 : recording__init(recording, found);
}

void recording__exit(struct recording *recording)
{
	array__for_each(extent, &recording->extents)
		close(extent->fd);
	array__exit(&recording->extents);
	array__exit(&recording->events);
	table__exit(&recording->ids);
	arena__exit(&recording->arena);
}

int recording__event_of(const struct recording *recording, u64 id)
{
	if (!recording->ids.nr)
		return -ENOENT;

	const struct slot *slot = table_index__probe(&recording->ids.index, &recording->ids.raw,
						     sizeof(struct sample_id), &id, sizeof(id),
						     hash__bytes(&id, sizeof(id)));

	return slot->row ? (int)recording->ids.at[slot->row - 1].event : -ENOENT;
}

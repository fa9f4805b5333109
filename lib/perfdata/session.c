// SPDX-License-Identifier: GPL-2.0-only
#include "perfdata/session.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define FEATURE_BITS_OFFSET 72

struct loader {
	struct session *session;
	int fd;
	u64 file_size;
	u64 budget; /* sections that overlap cannot make us hold the file many times */
	int error;
};

/* A copy of a part of the file; empty and failed if that is not all there. */
static struct bytes load(struct loader *loader, u64 offset, u64 size)
{
	struct bytes none = { "", "", loader->session->swap, true };

	none.end = none.at;
	if (offset > loader->file_size || size > loader->file_size - offset ||
	    size > loader->budget)
		return none;
	loader->budget -= size;

	char *copy = arena__alloc(&loader->session->header.arena, size);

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

/* The bitmap is of the writer's longs. As perf does, tell their size by the host name's bit. */
static u64 feature_bits(struct bytes header)
{
	u64 bits = bytes__u64_at(header, FEATURE_BITS_OFFSET);

	if (!(bits & 1U << FEATURE_HOSTNAME) && header.swap && bits >> 32)
		return bits >> 32 | bits << 32;
	return bits;
}

static void read_features(struct loader *loader, u64 bits, u64 offset)
{
	struct bytes table = load(loader, offset, (u64)__builtin_popcountll(bits) * SECTION_SIZE);

	for (unsigned int feature = 0; feature < NR_FEATURES; feature++) {
		if (!(bits >> feature & 1))
			continue;

		struct bytes section = bytes__slice(&table, SECTION_SIZE);
		u64 start = bytes__u64_at(section, 0), size = bytes__u64_at(section, 8);

		if (section.failed || saturating_add(start, size) > loader->file_size)
			loader->session->damage = "the recording is cut short";
		else
			loader->session->header.features[feature] = load(loader, start, size);
	}
}

static int add_extent(struct session *session, int fd, u64 start, u64 end)
{
	if (array__push(&session->extents, (struct extent){ fd, start, end }) >= 0)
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
static int add_directory(struct session *session, int header_fd)
{
	char link[32], path[PATH_MAX + 16];

	snprintf(link, sizeof(link), "/proc/self/fd/%d", header_fd);

	ssize_t length = readlink(link, path, PATH_MAX);

	for (unsigned int i = 0; length > 0; i++) {
		snprintf(path + length, sizeof(path) - length, ".%u", i);

		int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);

		if (fd < 0)
			break;
		if (add_extent(session, fd, 0, size_of(fd)))
			return -ENOMEM;
	}
	return 0;
}

static int read_file_header(struct loader *loader)
{
	struct session *session = loader->session;
	struct bytes header = load(loader, 0, FILE_HEADER_SIZE), fields = bytes__from(header, 16);
	u64 attr_size = bytes__u64(&fields);
	struct bytes attrs = load_section(loader, &fields);
	u64 start = bytes__u64(&fields), size = bytes__u64(&fields);

	session->extents.at[0].start = start;
	session->extents.at[0].end = saturating_add(start, size);
	while (attr_size > SECTION_SIZE && bytes__left(&attrs) >= attr_size) {
		struct bytes attr = bytes__slice(&attrs, attr_size - SECTION_SIZE);

		if (header__add_attr(&session->header, attr, load_section(loader, &attrs)))
			return -ENOMEM;
	}
	if (!size) {
		session->damage = "perf record did not finish writing the recording";
		session->extents.at[0].end = loader->file_size;
		return 0;
	}
	read_features(loader, feature_bits(header), session->extents.at[0].end);
	return session->header.features[FEATURE_DIR_FORMAT].at ?
		       add_directory(session, loader->fd) :
		       0;
}

/* What comes before the first sample. In pipe format that is the whole header. */
static int read_prelude(struct session *session)
{
	struct record_reader reader CLEANUP(record_reader__exit);
	struct record record;
	int more;

	session__init_reader(session, &reader);
	while ((more = record_reader__next(&reader, &record)) > 0 &&
	       record.type != PERF_RECORD_SAMPLE) {
		if (header__process_record(&session->header, &record))
			return -ENOMEM;
	}
	return more == -ENOMEM ? more : 0;
}

int session__init_file(struct session *session, int fd)
{
	struct loader loader = { .session = session, .fd = fd, .file_size = size_of(fd) };
	struct stat status;
	u64 start[2] = {};

	loader.budget = loader.file_size * 2;
	(void)!pread(fd, start, sizeof(start), 0);
	*session = (struct session){ .pipe = -1, .swap = start[0] == bswap_64(PERF_MAGIC) };
	if (!fstat(fd, &status))
		session->modified = status.st_mtim.tv_sec * 1000000000ULL + status.st_mtim.tv_nsec;
	header__init(&session->header,
		     (session->swap ? bswap_64(start[1]) : start[1]) == PIPE_HEADER_SIZE);
	if (add_extent(session, fd, PIPE_HEADER_SIZE, loader.file_size) ||
	    (!session->header.pipe_format && read_file_header(&loader)) || read_prelude(session))
		return -ENOMEM;
	return loader.error;
}

void session__init_pipe(struct session *session, int fd)
{
	*session = (struct session){ .pipe = fd };
	header__init(&session->header, true);
}

void session__init_reader(const struct session *session, struct record_reader *reader)
{
	if (session__is_live(session))
		record_reader__init_pipe(reader, session->pipe);
	else
		record_reader__init(reader, session->extents.at, session->extents.nr,
				    session->swap);
}

void session__exit(struct session *session)
{
	array__for_each(extent, &session->extents)
		close(extent->fd);
	array__exit(&session->extents);
	header__exit(&session->header);
}

bool session__is_recording(int fd)
{
	u64 magic;

	return size_of(fd) && pread(fd, &magic, sizeof(magic), 0) == sizeof(magic) &&
	       (magic == PERF_MAGIC || magic == bswap_64(PERF_MAGIC));
}

// SPDX-License-Identifier: GPL-2.0-only
#include "command/pump.h"

#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

#include "command/launcher.h"
#include "perfdata/build_ids.h"
#include "perfdata/sample_record.h"
#include "perfdata/tick.h"
#include "symbols/image_file.h"

#define PIPE_SIZE (1 << 20)
/* Past this, perf record waits, and the kernel counts the samples that are lost. */
#define MAX_BACKLOG (64 << 20)
#define READS_IN_A_ROW 16

static void put_header(struct pump *pump, u32 type, u16 size)
{
	outbuf__write(&pump->backlog, &(struct perf_event_header){ type, 0, size },
		      sizeof(struct perf_event_header));
}

/* perf lists no build ids in a pipe. These two cannot be read from a file later. */
static void put_build_ids(struct pump *pump)
{
	struct image_ref vdso = { .path = "[vdso]", .build_id = "" };
	struct elf_file file CLEANUP(elf_file__close) = {};
	char kernel[BUILD_ID_TEXT_SIZE] = "";

	kernel__running_build_id(kernel);
	build_id__write_record("[kernel.kallsyms]", kernel, true, &pump->backlog);
	if (!image_file__open(&file, &(struct search_paths){ .same_machine = true }, &vdso))
		build_id__write_record(vdso.path, file.build_id, false, &pump->backlog);
}

void pump__init(struct pump *pump, int from, int to)
{
	*pump = (struct pump){ .from = from, .to = to, .backlog.fd = OUTBUF_MEMORY };
	record_reader__init_pipe(&pump->reader, from);
	header__init(&pump->header, true);
	fcntl(from, F_SETFL, O_NONBLOCK);
	fcntl(to, F_SETFL, O_NONBLOCK);
	fcntl(from, F_SETPIPE_SZ, PIPE_SIZE);
	fcntl(to, F_SETPIPE_SZ, PIPE_SIZE);
	outbuf__write(&pump->backlog, (u64[]){ PERF_MAGIC, PIPE_HEADER_SIZE }, PIPE_HEADER_SIZE);
}

static void close_end(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

void pump__exit(struct pump *pump)
{
	close_end(&pump->from);
	close_end(&pump->to);
	record_reader__exit(&pump->reader);
	header__exit(&pump->header);
	outbuf__exit(&pump->backlog);
}

/* The command line is shown to people, so it loses the words that only join perf to us. */
static void put_command_line(struct pump *pump, const struct record *record)
{
	struct outbuf kept CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct bytes words = bytes__from(record__body(record), 8);
	u32 nr_kept = 0;

	for (u32 nr = bytes__u32(&words); nr && !words.failed; nr--) {
		const char *start = words.at, *word = bytes__sized_string(&words);
		struct bytes after = words;

		if (nr > 1 &&
		    (!strcmp(word, "--control") ||
		     !strncmp(bytes__sized_string(&after), LAUNCH_OPTION, strlen(LAUNCH_OPTION)))) {
			bytes__sized_string(&words);
			nr--;
			continue;
		}
		outbuf__write(&kept, start, words.at - start);
		nr_kept++;
	}
	put_header(pump, PERF_RECORD_HEADER_FEATURE,
		   sizeof(struct perf_record_header_feature) + 4 + kept.length);
	outbuf__write(&pump->backlog, &(u64){ FEATURE_CMDLINE }, 8);
	outbuf__write(&pump->backlog, &nr_kept, 4);
	outbuf__write(&pump->backlog, kept.data, kept.length);
}

static void take_note(struct pump *pump, struct record *record)
{
	struct bytes name = bytes__from(record->bytes, offsetof(struct perf_record_comm, comm));

	header__parse_id(&pump->header, record);
	pump->latest = MAX(pump->latest, record->time);
	pump->nr_records++;
	if (record->type == PERF_RECORD_SAMPLE)
		pump->nr_samples++;
	else if (record->type == PERF_RECORD_LOST)
		pump->nr_lost += RECORD_U64(record, lost, lost);
	else if (record__is_mmap(record) && pump->mapped)
		pump->mapped(pump->state, (s32)RECORD_U32(record, mmap, pid),
			     record__mapped_path(record));
	/* perf names its program so until that runs. */
	else if (record->type == PERF_RECORD_COMM && !record->time &&
		 !strcmp(bytes__string(&name), "perf-exec"))
		pump->program = (s32)RECORD_U32(record, comm, pid);
	else if (record->type == PERF_RECORD_COMM &&
		 (s32)RECORD_U32(record, comm, tid) == pump->program && record->time)
		pump->program_is_recorded = true;
	else if (record->type == PERF_RECORD_EXIT &&
		 (s32)RECORD_U32(record, fork, tid) == pump->program)
		pump->program_has_ended = true;
}

static void pass_on(struct pump *pump, struct record *record)
{
	/* The header comes first, and has no record of the kernel's. */
	if (unlikely(!pump->has_begun)) {
		pump->has_begun = record->type < PERF_RECORD_USER_TYPE_START;
		if (pump->has_begun)
			put_build_ids(pump);
		else if (header__process_record(&pump->header, record))
			pump->backlog.error = -ENOMEM;
	}
	take_note(pump, record);
	if (record->type == PERF_RECORD_HEADER_FEATURE &&
	    RECORD_U64(record, header_feature, feat_id) == FEATURE_CMDLINE)
		put_command_line(pump, record);
	else
		record__write_trimmed(record, &pump->header, &pump->backlog);
}

static bool has_room(const struct pump *pump)
{
	return pump->backlog.length - pump->sent < MAX_BACKLOG;
}

static bool take_in(struct pump *pump)
{
	for (int reads = 0; pump->from >= 0;) {
		struct record record;
		int status = record_reader__next(&pump->reader, &record);

		if (status > 0) {
			pass_on(pump, &record);
			continue;
		}
		if (status == -EAGAIN) {
			if (reads++ == READS_IN_A_ROW || !has_room(pump))
				return false;
			status = record_reader__fill(&pump->reader);
			if (!status)
				continue;
			if (status == -EAGAIN)
				return true;
		}
		pump->is_damaged = status;
		close_end(&pump->from);
	}
	return true;
}

static void give_out(struct pump *pump)
{
	struct outbuf *backlog = &pump->backlog;
	size_t left = backlog->length - pump->sent;
	ssize_t size =
		pump->to >= 0 && left ? write(pump->to, backlog->data + pump->sent, left) : 0;

	/* Without perf script, perf record and its program go on, and the records are dropped. */
	if ((size < 0 && errno != EAGAIN) || backlog->error)
		close_end(&pump->to);
	pump->sent += pump->to < 0 ? left : (size_t)MAX(size, 0);
	if (pump->sent && pump->sent >= backlog->length / 2) {
		backlog->length -= pump->sent;
		memmove(backlog->data, backlog->data + pump->sent, backlog->length);
		pump->sent = 0;
	}
}

bool pump__move(struct pump *pump)
{
	bool is_dry = take_in(pump);

	give_out(pump);
	return is_dry;
}

void pump__poll_for(const struct pump *pump, struct pollfd fds[2])
{
	fds[0] = (struct pollfd){ has_room(pump) ? pump->from : -1, POLLIN, 0 };
	fds[1] = (struct pollfd){ pump->sent < pump->backlog.length ? pump->to : -1, POLLOUT, 0 };
}

void pump__gather(struct pump *pump)
{
	struct pollfd fds[2];

	pump__poll_for(pump, fds);
	poll(fds, 1, 10);
	take_in(pump);
}

void pump__tick(struct pump *pump, u64 time, u16 flags)
{
	if (pump->has_begun && pump->header.attrs.nr && pump->header.timed)
		tick__write(&pump->header, MAX(time, pump->latest), flags, &pump->backlog);
}

void pump__end_rounds(struct pump *pump)
{
	for (int i = 0; i < 2; i++)
		put_header(pump, PERF_RECORD_FINISHED_ROUND, sizeof(struct perf_event_header));
}

void pump__cut_short(struct pump *pump)
{
	put_header(pump, PERF_RECORD_SAMPLE, UINT16_MAX);
}

// SPDX-License-Identifier: GPL-2.0-only
/* What surrounds the records, as in tools/perf/Documentation/perf.data-file-format.txt. */
#include <stdio.h>
#include <zstd.h>

#include "synth.h"

#define MAGIC 0x32454c4946524550 /* "PERFILE2" */
#define FILE_HEADER_SIZE 104
#define SECTION_SIZE 16
#define ATTR_SIZE (PERF_ATTR_SIZE_VER7 + SECTION_SIZE)
#define END_OF_FEATURES 63 /* above all that any perf knows */
#define ZSTD_BATCH 30000

enum feature {
	TRACING_DATA = 1,
	BUILD_ID = 2,
	HOSTNAME = 3,
	OSRELEASE = 4,
	ARCH = 6,
	NRCPUS = 7,
	CMDLINE = 11,
	EVENT_DESC = 12,
	GROUP_DESC = 17,
	SAMPLE_TIME = 21,
	COMPRESSED = 27,
	CLOCK_DATA = 29,
	LAST_FEATURE = 32,
};

static struct outbuf features[LAST_FEATURE], batch = { .fd = OUTBUF_MEMORY };
static u64 written;

void file__describe(struct line *line)
{
	synth.pipe = line__number(line, "pipe", synth.pipe);
	synth.swapped = line__number(line, "swapped", synth.swapped);
	synth.zstd = line__number(line, "zstd", synth.zstd);
	synth.cpus = line__number(line, "cpus", synth.cpus);
	synth.date = line__number(line, "date", synth.date);
	synth.hostname = copy(line__text(line, "hostname", NULL)) ?: synth.hostname;
	synth.osrelease = copy(line__text(line, "osrelease", NULL)) ?: synth.osrelease;
	synth.arch = copy(line__text(line, "arch", NULL)) ?: synth.arch;
	synth.cmdline = copy(line__list(line, "cmdline")) ?: synth.cmdline;
	synth.sample_times = copy(line__list(line, "sample-times")) ?: synth.sample_times;
}

void file__add_build_id(struct line *line)
{
	struct outbuf *out = &synth.build_ids;
	const char *id = line__text(line, "id", "");
	bool kernel = line__number(line, "kernel", 0);
	struct perf_record_header_build_id record = { .pid = -1 };
	size_t start = out->length;

	if (strlen(id) > 2 * sizeof(record.data))
		die("the build id is too long");
	outbuf__write(out, &record, offsetof(typeof(record), data));
	put_hex(out, id);
	put_zeros(out, sizeof(record.data) - strlen(id) / 2);
	put_number(out, strlen(id) / 2, 1);
	put_zeros(out, 3);
	put_padded(out, line__text(line, "path", ""));
	put_zeros(out, -out->length % 8);
	set_header(out, start, synth.pipe ? PERF_RECORD_HEADER_BUILD_ID : 0,
		   PERF_RECORD_MISC_BUILD_ID_SIZE |
			   (kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER));
}

static void put_string(struct outbuf *out, const char *text)
{
	put_number(out, strlen(text) / 8 * 8 + 8, 4);
	put_padded(out, text);
}

static void put_command_line(struct outbuf *out)
{
	char *list = copy(synth.cmdline), *rest = list, *word;
	u32 nr = 1;

	for (const char *at = list; *at; at++)
		nr += *at == ',';
	put_number(out, nr, 4);
	while ((word = list__next(&rest)))
		put_string(out, word);
	free(list);
}

static void put_events(struct outbuf *out, struct outbuf *groups)
{
	u32 nr_groups = 0;

	for (u32 i = 0; i < synth.nr_events; i++)
		nr_groups += !!synth.events[i].members;
	if (nr_groups)
		put_number(groups, nr_groups, 4);

	put_number(out, synth.nr_events, 4);
	put_number(out, PERF_ATTR_SIZE_VER7, 4);
	for (u32 i = 0; i < synth.nr_events; i++) {
		const struct event *event = &synth.events[i];

		put_attr(out, &event->attr);
		put_number(out, 1, 4);
		put_string(out, event->name);
		put_number(out, event->id, 8);
		if (event->members) {
			put_string(groups, "{anon_group}");
			put_number(groups, i, 4);
			put_number(groups, event->members + 1, 4);
		}
	}
}

static void make_features(void)
{
	for (int i = 0; i < LAST_FEATURE; i++)
		outbuf__init(&features[i], OUTBUF_MEMORY);
	tracepoint__put_formats(&features[TRACING_DATA]);
	features[BUILD_ID] = synth.build_ids;
	put_string(&features[HOSTNAME], synth.hostname);
	put_string(&features[OSRELEASE], synth.osrelease);
	put_string(&features[ARCH], synth.arch);
	put_number(&features[NRCPUS], synth.cpus, 4);
	put_number(&features[NRCPUS], synth.cpus, 4);
	put_command_line(&features[CMDLINE]);
	put_events(&features[EVENT_DESC], &features[GROUP_DESC]);
	for (char *list = synth.sample_times, *time; (time = list__next(&list));)
		put_number(&features[SAMPLE_TIME], parse_number(time), 8);
	if (synth.zstd) {
		/* Version, type, level, ratio, and the most that one record inflates to. */
		static const u32 values[] = { 0, 1, 1, 1, 1 << 19 };

		for (size_t i = 0; i < ARRAY_SIZE(values); i++)
			put_number(&features[COMPRESSED], values[i], 4);
	}
	if (synth.date) {
		put_number(&features[CLOCK_DATA], 1, 4); /* version */
		put_number(&features[CLOCK_DATA], 1, 4); /* CLOCK_MONOTONIC */
		put_number(&features[CLOCK_DATA], synth.date * 1000000000, 8);
		put_number(&features[CLOCK_DATA], synth.time, 8);
	}
}

static void emit(const struct outbuf *bytes)
{
	if (bytes->error || (bytes->length && !fwrite(bytes->data, bytes->length, 1, stdout)))
		die("cannot write the recording");
	written += bytes->length;
}

static void put_feature_record(struct outbuf *out, u64 id, const struct outbuf *feature)
{
	size_t start = out->length;

	put_zeros(out, sizeof(struct perf_event_header));
	put_number(out, id, 8);
	outbuf__write(out, feature->data, feature->length);
	put_zeros(out, -out->length % 8);
	set_header(out, start, PERF_RECORD_HEADER_FEATURE, 0);
}

static void put_pipe_header(struct outbuf *out)
{
	struct outbuf *formats = &features[TRACING_DATA];
	size_t start;

	put_number(out, MAGIC, 8);
	put_number(out, 16, 8);
	for (u32 i = 0; i < synth.nr_events; i++) {
		start = out->length;
		put_zeros(out, sizeof(struct perf_event_header));
		put_attr(out, &synth.events[i].attr);
		put_number(out, synth.events[i].id, 8);
		set_header(out, start, PERF_RECORD_HEADER_ATTR, 0);
	}
	for (int id = HOSTNAME; id < LAST_FEATURE; id++)
		if (features[id].length)
			put_feature_record(out, id, &features[id]);
	put_feature_record(out, END_OF_FEATURES, &features[0]);

	if (formats->length) {
		struct perf_record_header_tracing_data record = { 0 };

		put_zeros(formats, -formats->length % 8);
		SET(record.size, formats->length);
		start = out->length;
		outbuf__write(out, &record, sizeof(record));
		set_header(out, start, PERF_RECORD_HEADER_TRACING_DATA, 0);
		outbuf__write(out, formats->data, formats->length);
	}
	outbuf__write(out, synth.build_ids.data, synth.build_ids.length);
}

static void put_section(struct outbuf *out, u64 offset, u64 size)
{
	put_number(out, offset, 8);
	put_number(out, size, 8);
}

static void put_file_header(struct outbuf *out, u64 data_end)
{
	u64 attrs = FILE_HEADER_SIZE + synth.nr_events * sizeof(u64);
	u64 data = attrs + (u64)synth.nr_events * ATTR_SIZE, present = 0;

	for (int id = 0; id < LAST_FEATURE; id++)
		present |= (u64) !!features[id].length << id;
	put_number(out, MAGIC, 8);
	put_number(out, FILE_HEADER_SIZE, 8);
	put_number(out, ATTR_SIZE, 8);
	put_section(out, attrs, data - attrs);
	put_section(out, data, data_end ? data_end - data : 0);
	put_section(out, 0, 0);
	put_number(out, present, 8);
	put_zeros(out, 3 * sizeof(u64));
	for (u32 i = 0; i < synth.nr_events; i++)
		put_number(out, synth.events[i].id, 8);
	for (u32 i = 0; i < synth.nr_events; i++) {
		put_attr(out, &synth.events[i].attr);
		put_section(out, FILE_HEADER_SIZE + i * sizeof(u64), sizeof(u64));
	}
}

void file__start(void)
{
	struct outbuf out = { .fd = OUTBUF_MEMORY };

	synth.started = true;
	make_features();
	if (synth.pipe)
		put_pipe_header(&out);
	else
		put_file_header(&out, 0);
	emit(&out);
	outbuf__exit(&out);
}

/* As in perf, all compressed records are one zstd stream, cut with no regard to what it holds. */
static void compress_batch(void)
{
	static ZSTD_CStream *stream;
	static char room[ZSTD_BATCH];
	ZSTD_inBuffer input = { batch.data, batch.length, 0 };
	size_t left = batch.length;

	stream = stream ?: ZSTD_createCStream();
	while (left) {
		ZSTD_outBuffer output = { room, sizeof(room), 0 };
		struct outbuf record = { .fd = OUTBUF_MEMORY };

		left = ZSTD_compressStream2(stream, &output, &input, ZSTD_e_flush);
		if (ZSTD_isError(left))
			die("%s", ZSTD_getErrorName(left));
		put_zeros(&record, sizeof(struct perf_record_compressed));
		outbuf__write(&record, room, output.pos);
		set_header(&record, 0, PERF_RECORD_COMPRESSED, 0);
		emit(&record);
		outbuf__exit(&record);
	}
	batch.length = 0;
}

void file__write(const struct outbuf *records)
{
	if (!synth.zstd) {
		emit(records);
		return;
	}
	outbuf__write(&batch, records->data, records->length);
	if (batch.length >= ZSTD_BATCH)
		compress_batch();
}

static void finish_sections(void)
{
	struct outbuf out = { .fd = OUTBUF_MEMORY };
	u64 data_end = written, offset = written;

	for (int id = 0; id < LAST_FEATURE; id++)
		offset += features[id].length ? SECTION_SIZE : 0;
	for (int id = 0; id < LAST_FEATURE; id++) {
		if (features[id].length)
			put_section(&out, offset, features[id].length);
		offset += features[id].length;
	}
	emit(&out);
	for (int id = 0; id < LAST_FEATURE; id++)
		emit(&features[id]);

	if (fseek(stdout, 0, SEEK_SET))
		die("only the pipe format can go to a pipe");
	out.length = 0;
	put_file_header(&out, data_end);
	emit(&out);
	outbuf__exit(&out);
}

void file__finish(void)
{
	compress_batch();
	if (!synth.pipe)
		finish_sections();
	if (fflush(stdout))
		die("cannot write the recording");
}

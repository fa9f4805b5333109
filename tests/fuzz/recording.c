// SPDX-License-Identifier: GPL-2.0-only
/* A recording's header and side-band records, and the tracepoint formats in it. */
#include <sys/mman.h>
#include <unistd.h>

#include "fold/engine.h"
#include "perfdata/features.h"
#include "perfdata/sample_record.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

/* libtraceevent loses a token at each __attribute__ of a field. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void) /* NOLINT */
{
	return "leak:extend_token";
}

static void read_fields(const struct header *header, const u8 *data, size_t size)
{
	struct tracepoints tracepoints CLEANUP(tracepoints__exit);
	struct sample sample = { .raw = data + size / 2, .raw_size = size - size / 2 };
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct error error;

	tracepoints__init(&tracepoints, header);
	for (u32 i = 0; i < header->attrs.nr && i < 4; i++) {
		struct tep_event *format =
			tracepoints__format(&tracepoints, header->attrs.at[i].config);

		for (const char *name = "a\0b\0c\0"; *name; name += 2) {
			const struct tep_format_field *field =
				tracepoints__field(format, name, false);

			if (field)
				field__write(field, &sample, &out);
		}
	}
	tracepoints__require(&tracepoints, "none", true, &error);
}

static struct resolved_address resolve(void *state UNUSED, u64 address UNUSED)
{
	return (struct resolved_address){};
}

static const char *comm(void *state UNUSED)
{
	return "";
}

/* One sample after all the records, with the engine timing waits. */
static void fold(struct session *session)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE };
	struct sample sample = { &attr, "cpu-clock", .pid = 7, .time = NO_TIME - 1,
				 .cpumode = PERF_RECORD_MISC_USER };
	struct engine_options options = { &(struct view){}, .times_waits = true,
					  .off_cpu = { .wall = true, .wakers = true },
					  .resolver = { resolve, comm } };
	struct sideband sideband CLEANUP(sideband__exit) = {};
	struct engine engine CLEANUP(engine__exit) = {};
	struct profile profile CLEANUP(profile__exit) = {};
	struct error error;

	if (sideband__init(&sideband, session, NULL, SIDEBAND_ALL) ||
	    engine__init(&engine, &options, session, &sideband, &error) ||
	    engine__observe(&engine, &sample) || engine__fold(&engine, &sample))
		abort();
	engine__finish(&engine, NULL, &profile, &error);
	header__describe(&session->header, &profile, (struct time_span){ 1, 2 });
}

static void trim_samples(const struct session *session)
{
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct record_reader reader CLEANUP(record_reader__exit);

	session__init_reader(session, &reader);
	for (struct record record; record_reader__next(&reader, &record) > 0; out.length = 0)
		record__write_trimmed(&record, &session->header, &out);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct session session CLEANUP(session__exit);
	int fd = memfd_create("recording", 0);

	if (fd < 0 || write(fd, data, size) != (ssize_t)size || session__init_file(&session, fd))
		abort();
	read_fields(&session.header, data, size);
	trim_samples(&session);
	fold(&session);
	return 0;
}

// SPDX-License-Identifier: GPL-2.0-only
/* A recording's header and side records, and the tracepoint formats in it. */
#include <sys/mman.h>
#include <unistd.h>

#include "script/header.h"
#include "script/switches.h"
#include "script/tasks.h"
#include "script/tracepoints.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

/* libtraceevent loses a token at each __attribute__ of a field. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void) /* NOLINT */
{
	return "leak:extend_token";
}

static void read_header(const struct recording *recording)
{
	struct profile profile CLEANUP(profile__exit);
	struct listed_ids listed CLEANUP(listed_ids__exit) = {};
	char build_id[BUILD_ID_TEXT_SIZE];

	if (!profile__init(&profile))
		header__describe(recording, &profile, (struct time_span){ 1, 2 });
	listed_ids__find(&listed, recording, "[kernel.kallsyms]", build_id);
	header__lbr_depth(recording);
	header__lists_idle_files(recording);
}

static void read_fields(const struct recording *recording, const u8 *data, size_t size)
{
	struct tracepoints tracepoints CLEANUP(tracepoints__exit) = { .recording = recording };
	struct perf_dlfilter_sample sample = { .raw_data = data + size / 2,
					       .raw_size = size - size / 2 };
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct error error;

	for (u32 i = 0; i < recording->events.nr && i < 4; i++) {
		struct tep_event *format =
			tracepoints__format(&tracepoints, recording->events.at[i].config, "");

		for (const char *name = "a\0b\0c\0"; *name; name += 2) {
			const struct tep_format_field *field =
				tracepoints__field(format, name, false);

			if (field)
				field__write(field, &sample, &out);
		}
	}
	tracepoints__require(&tracepoints, "none", true, &error);
}

static const struct perf_dlfilter_al *resolve_ip(void *ctx UNUSED)
{
	return NULL;
}

struct perf_dlfilter_fns perf_dlfilter_fns = { .resolve_ip = resolve_ip };

static void replay(struct survey *survey)
{
	struct perf_dlfilter_sample sample = { .pid = 7,
					       .time = NO_TIME - 1,
					       .cpumode = PERF_RECORD_MISC_USER };
	struct origin origin = { .sample = &sample };
	struct profile profile CLEANUP(profile__exit);
	struct tasks tasks CLEANUP(tasks__exit);

	if (profile__init(&profile))
		abort();
	tasks__init(&tasks, &profile, survey);
	tasks__identify(&tasks, &origin);
}

static void read_records(const struct recording *recording)
{
	struct switches switches CLEANUP(switches__exit) = { .reader.recording = recording };
	struct survey survey CLEANUP(survey__exit);
	struct thread_switch next;

	if (survey__start(&survey, recording))
		abort();
	replay(&survey);
	survey__wait(&survey);
	while (switches__next(&switches, NO_TIME, &next) > 0)
		;
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct recording recording CLEANUP(recording__exit);
	int fd = memfd_create("recording", 0);

	if (fd < 0 || write(fd, data, size) != (ssize_t)size || recording__init(&recording, fd))
		abort();
	read_header(&recording);
	read_fields(&recording, data, size);
	read_records(&recording);
	return 0;
}

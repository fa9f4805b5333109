// SPDX-License-Identifier: GPL-2.0-only
#include "command/probe.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <gelf.h>
#include <linux/perf_event.h>
#include <perf/core.h>
#include <perf/evsel.h>
#include <perf/threadmap.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/message.h"
#include "elf/elf_file.h"
#include "elf/go_table.h"
#include "elf/language.h"

#define LARGEST_BUFFER_MIB 4
#define LARGEST_TRIAL_MIB 256

/* Opens an event that is never enabled, and maps @pages if not 0. Returns 0 or an errno. */
static int try_event(bool cycles, bool kernel, int pages)
{
	struct perf_event_attr attr = {
		.type = cycles ? PERF_TYPE_HARDWARE : PERF_TYPE_SOFTWARE,
		.size = PERF_ATTR_SIZE_VER0,
		.config = cycles ? PERF_COUNT_HW_CPU_CYCLES : PERF_COUNT_SW_CPU_CLOCK,
		/* Some virtual machines can count cycles, but not interrupt on them. */
		.sample_period = 1000000,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_CALLCHAIN,
		.disabled = 1,
		.exclude_kernel = !kernel,
		.exclude_hv = !kernel,
		.exclude_callchain_kernel = !kernel,
	};
	/* It learns the page size from this, and is given no way to print. */
	libperf_init(NULL);

	struct perf_thread_map *threads = perf_thread_map__new_dummy();
	struct perf_evsel *event = perf_evsel__new(&attr);
	int err = ENOMEM;

	if (threads && event) {
		perf_thread_map__set_pid(threads, 0, 0);
		err = -perf_evsel__open(event, NULL, threads);
	}
	if (!err) {
		if (pages && perf_evsel__mmap(event, pages))
			err = ENOMEM;
		else if (pages)
			perf_evsel__munmap(event);
		perf_evsel__close(event);
	}
	if (event)
		perf_evsel__delete(event);
	perf_thread_map__put(threads);
	return err;
}

struct probe probe__sampling(void)
{
	struct probe probe = { .kernel = !try_event(false, true, 0) };

	if (!probe.kernel)
		probe.refusal = try_event(false, false, 0);
	probe.cycles = !probe.refusal && !try_event(true, probe.kernel, 0);
	return probe;
}

u32 probe__buffer_size(bool privileged)
{
	long cpus = sysconf(_SC_NPROCESSORS_ONLN),
	     pages_per_mib = (1 << 20) / sysconf(_SC_PAGESIZE);

	for (u32 size = LARGEST_BUFFER_MIB; size; size /= 2) {
		long all = 1;

		/* Twice what is needed, since perf maps more than these buffers. */
		while (all < 2 * cpus * size)
			all *= 2;
		if (all <= LARGEST_TRIAL_MIB &&
		    (privileged || !try_event(false, false, (int)(all * pages_per_mib))))
			return size;
	}
	return 0;
}

/* The standard library's own calls, to look up hosts and users, do not count. */
static bool calls_c(const struct go_table *table)
{
	struct go_function function;

	for (u32 i = 0; i < table->nr_functions; i++) {
		if (go_table__function(table, i, &function) && strstr(function.name, "func_") &&
		    !fnmatch("!(net|os/user|plugin)._C?(2)func_*", function.name, FNM_EXTMATCH))
			return true;
	}
	return false;
}

bool probe__go_needs_frame_pointers(const char *path)
{
	struct elf_file file CLEANUP(elf_file__close);
	struct segments segments = {};
	struct go_table table;
	GElf_Ehdr header;

	if (elf_file__open(&file, path) || elf__language(file.elf) != LANGUAGE_GO)
		return false;

	/* With a link register, the caller of a function that makes no frame is recorded too. */
	bool needs = !gelf_getehdr(file.elf, &header) || header.e_machine != EM_X86_64 ||
		     segments__read(&segments, file.elf) ||
		     !go_table__init(&table, file.elf, &segments) || calls_c(&table);

	array__exit(&segments);
	return needs;
}

static long paranoia(void)
{
	int fd = open("/proc/sys/kernel/perf_event_paranoid", O_RDONLY | O_CLOEXEC);
	char text[16] = "";

	if (fd < 0)
		return -1;

	ssize_t size = read(fd, text, sizeof(text) - 1);

	close(fd);
	return size > 0 ? strtol(text, NULL, 10) : -1;
}

void probe__advise(const struct probe *probe, const char *what, int level)
{
	long now = paranoia();

	if (now > level)
		message("kernel.perf_event_paranoid is %ld, which forbids %s. Add --root, or run: sudo sysctl kernel.perf_event_paranoid=%d",
			now, what, level);
	else if (probe->refusal)
		message("the kernel refuses perf_event_open (%s), and not because of kernel.perf_event_paranoid. A container needs --cap-add PERFMON",
			strerror(probe->refusal));
}

// SPDX-License-Identifier: GPL-2.0-only
/* Stacks that no perf at hand delivers, and the address cache, against a stand-in for perf. */
#include <stdio.h>

#include "../test.h"
#include "script/stacks.h"

#define DEFERRED ((u64)-640)
#define KERNEL ((u64)PERF_CONTEXT_KERNEL)
#define KERNEL_CODE 0xffffffff81000000

struct perf_dlfilter_fns perf_dlfilter_fns;

static const char *program;
static int nr_asked;

/* The kernel, and one program at 0x400000. */
static __s32 resolve_address(void *ctx UNUSED, __u64 address, struct perf_dlfilter_al *al)
{
	*al = (struct perf_dlfilter_al){ .addr = address };
	if (address >= KERNEL_CODE) {
		al->dso = KERNEL_IMAGE;
	} else if (address >> 16 == 0x40) {
		al->dso = program;
		al->addr -= 0x400000;
	}
	nr_asked++;
	return 0;
}

static const struct perf_dlfilter_al *resolve_ip(void *ctx UNUSED)
{
	static const struct perf_dlfilter_al al = { .comm = "app" };

	return &al;
}

struct bench {
	struct profile profile;
	struct recording recording;
	struct survey survey;
	struct search_paths paths;
	struct tasks tasks;
	struct images images;
	struct sites sites;
	struct stacks stacks;
	char text[256];
};

static void bench__init(struct bench *b)
{
	*b = (struct bench){ .survey = { .lock = PTHREAD_MUTEX_INITIALIZER, .horizon = NO_TIME } };
	perf_dlfilter_fns.resolve_address = resolve_address;
	perf_dlfilter_fns.resolve_ip = resolve_ip;
	program = "/missing/a";
	nr_asked = 0;
	CU_ASSERT_EQUAL_FATAL(profile__init(&b->profile), 0);
	b->tasks = (struct tasks){ .profile = &b->profile, .survey = &b->survey, .by_time = true };
	b->images = (struct images){ .profile = &b->profile,
				     .recording = &b->recording,
				     .paths = &b->paths,
				     .symbolizer = symbolizer__new(&b->paths, false, false) };
	CU_ASSERT_EQUAL_FATAL(sites__init(&b->sites, &b->images, NULL), 0);
	CU_ASSERT_EQUAL_FATAL(stacks__init(&b->stacks, &b->sites, "x86_64", 32), 0);
}

static void bench__exit(struct bench *b)
{
	stacks__exit(&b->stacks);
	sites__exit(&b->sites);
	symbolizer__free(b->images.symbolizer);
	images__exit(&b->images);
	tasks__exit(&b->tasks);
	survey__exit(&b->survey);
	profile__exit(&b->profile);
}

/* The stack as "image+offset ...", innermost first. */
static const char *fold(struct bench *b, u64 time, const __u64 *chain, size_t nr)
{
	struct perf_event_attr attr = { .sample_type = PERF_SAMPLE_CALLCHAIN };
	struct perf_dlfilter_sample sample = { .pid = 7,
					       .tid = 7,
					       .time = time,
					       .cpumode = PERF_RECORD_MISC_USER,
					       .raw_callchain = chain,
					       .raw_callchain_nr = nr };
	struct origin origin = { .sample = &sample };
	struct stack_recipe recipe;
	enum stack_flaw flaw;
	size_t length = 0;

	stack_recipe__init(&recipe, &attr);
	CU_ASSERT_EQUAL_FATAL(tasks__identify(&b->tasks, &origin), 0);
	for (int id = stacks__read(&b->stacks, &recipe, &origin, &flaw); id > 0;
	     id = (int)b->profile.stacks.at[id].parent) {
		const struct location *at =
			&b->profile.locations.at[b->profile.stacks.at[id].location];
		const struct image *image = &b->profile.images.at[at->image];

		length += snprintf(
			b->text + length, sizeof(b->text) - length, "%s%s+%x", length ? " " : "",
			image->kind == IMAGE_MARKER ? "cut" :
						      profile__text(&b->profile, image->path),
			(u16)at->offset);
	}
	return b->text;
}

#define FOLD(b, time, ...)                            \
	fold(b, time, (const __u64[]){ __VA_ARGS__ }, \
	     sizeof((__u64[]){ __VA_ARGS__ }) / sizeof(u64))

TEST(a_merged_deferred_chain_is_whole)
{
	struct bench b;

	bench__init(&b);
	CU_ASSERT_STRING_EQUAL(
		FOLD(&b, 1, KERNEL, KERNEL_CODE + 0x10, DEFERRED, 0x400020, 0x400031),
		"[kernel.kallsyms]+10 /missing/a+20 /missing/a+30");
	CU_ASSERT_STRING_EQUAL(FOLD(&b, 2, DEFERRED, 0x400020), "/missing/a+20");
	bench__exit(&b);
}

TEST(the_cookie_of_an_unmerged_chain_is_no_frame)
{
	struct bench b;

	bench__init(&b);
	CU_ASSERT_STRING_EQUAL(FOLD(&b, 1, KERNEL, KERNEL_CODE + 0x10, DEFERRED, 0x300000001),
			       "[kernel.kallsyms]+10 cut+0");
	bench__exit(&b);
}

TEST(perf_is_asked_once_until_the_process_changes)
{
	struct bench b;

	bench__init(&b);
	array__push(&b.survey.changes,
		    (struct task_change){ .due = 5, .kind = CHANGE_EXIT, .pid = 8 });
	array__push(&b.survey.changes,
		    (struct task_change){ .due = 10, .kind = CHANGE_EXIT, .pid = 7 });
	FOLD(&b, 1, 0x400020);
	CU_ASSERT_STRING_EQUAL(FOLD(&b, 9, 0x400020), "/missing/a+20");
	CU_ASSERT_EQUAL(nr_asked, 1);

	/* Samples of the change's own time may come before it and after it. */
	CU_ASSERT_STRING_EQUAL(FOLD(&b, 10, 0x400020), "/missing/a+20");
	program = "/missing/b";
	CU_ASSERT_STRING_EQUAL(FOLD(&b, 10, 0x400020), "/missing/b+20");
	FOLD(&b, 11, 0x400020);
	CU_ASSERT_STRING_EQUAL(FOLD(&b, 12, 0x400020), "/missing/b+20");
	CU_ASSERT_EQUAL(nr_asked, 4);
	bench__exit(&b);
}

TEST(nothing_is_cached_without_a_survey)
{
	struct bench b;

	bench__init(&b);
	b.tasks.survey = NULL;
	FOLD(&b, 1, 0x400020);
	program = "/missing/b";
	CU_ASSERT_STRING_EQUAL(FOLD(&b, 2, 0x400020), "/missing/b+20");
	bench__exit(&b);
}

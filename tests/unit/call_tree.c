// SPDX-License-Identifier: GPL-2.0-only
/* The call tree, folded text and the filters against a plain model: lists of names. */
#include "profile/call_tree.h"

#include <inttypes.h>
#include <stdio.h>

#include "drawn.h"
#include "profile/filter.h"

#define MAX_FRAMES 24
#define NR_SAMPLES 60

/* Each sorts between another's own line and the lines that go on from it. */
static const char *const names[] = { "run", "run.cold", "run 1", "run 19", "run<", "a", "b", "c" };

struct sample {
	const char *thread;
	const char *frames[MAX_FRAMES];
	bool inlined[MAX_FRAMES];
	u32 depth;
	u64 weight;
};

struct line {
	char text[256];
	u64 weight;
};

static int add_location(struct profile *profile, struct sample *sample, u64 *seed)
{
	struct frame frame = { .inlined = !test__random(seed, 8) };
	int id = 0;

	do {
		const char *name = names[test__random(seed, ARRAY_SIZE(names))];

		frame.function = profile__function(profile, name, 0, 0);
		sample->frames[sample->depth] = name;
		sample->inlined[sample->depth++] = frame.inlined;
		frame.outer = id = profile__frame(profile, frame);
		frame.inlined = true;
	} while (sample->depth % 4 && !test__random(seed, 3));
	return profile__location(profile,
				 (struct location){ .offset = test__random(seed, 2), .frame = id });
}

static void fill(struct profile *profile, struct sample *samples, u64 seed)
{
	CU_ASSERT_FATAL(!profile__init(profile));
	profile->timeline.budget = NR_SAMPLES;
	profile__event(profile, "cycles", MEASURE_PERIOD, "cycles", 0);
	for (u32 i = 0; i < NR_SAMPLES; i++) {
		struct sample *sample = &samples[i];
		s32 tid = (s32)test__random(&seed, 5);
		struct total total = { .count = 1, .weight = test__random(&seed, 30) };

		*sample = (struct sample){ .thread = tid ? names[5 + tid % 2] : NULL };
		sample->weight = total.weight;
		total.thread = tid ? profile__thread(profile, 1, tid, sample->thread) : 0;
		for (u32 left = test__random(&seed, 6); left; left--)
			total.stack = profile__stack(profile, total.stack,
						     add_location(profile, sample, &seed));
		timeline__add(profile,
			      (struct timeline_entry){ i, total.weight,
						       profile__add(profile, total), 1, -1 });
	}
}

static void spell(const struct sample *sample, bool no_inline, bool reverse, struct line *line)
{
	const char *frames[MAX_FRAMES + 1] = { sample->thread };
	u32 nr = !!sample->thread;
	char *at = line->text;

	for (u32 i = 0; i < sample->depth; i++) {
		if (!no_inline || !sample->inlined[i])
			frames[nr++] = sample->frames[i];
	}
	*at = '\0';
	for (u32 i = 0; i < nr; i++)
		at += sprintf(at, "%s;", frames[reverse ? nr - 1 - i : i]);
	line->weight = sample->weight;
}

static int compare_lines(const void *a, const void *b)
{
	return strcmp(a, b);
}

static void check_folded(struct profile *profile, const struct sample *samples, u32 nr_samples,
			 bool no_inline)
{
	struct view view = { .roots = { { ROOT_COMM, NULL } }, .nr_roots = 1 };
	struct outbuf expected CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct line lines[NR_SAMPLES];
	u32 nr = 0;

	for (u32 i = 0; i < nr_samples; i++) {
		u32 same = 0;

		spell(&samples[i], no_inline, false, &lines[nr]);
		while (strcmp(lines[same].text, lines[nr].text) != 0)
			same++;
		if (same < nr)
			lines[same].weight += lines[nr].weight;
		else
			nr++;
	}
	for (u32 i = 0; i < nr; i++) {
		char *end = strrchr(lines[i].text, ';') ?: lines[i].text;

		sprintf(end, " %" PRIu64, lines[i].weight);
	}
	qsort(lines, nr, sizeof(*lines), compare_lines);
	for (u32 i = 0; i < nr; i++)
		outbuf__printf(&expected, "%s\n", lines[i].text);
	view.no_inline = no_inline;
	CU_ASSERT_STRING_EQUAL(drawn__folded(profile, &view), outbuf__string(&expected));
}

TEST(folded_text_is_the_sorted_distinct_stacks)
{
	for (u64 seed = 0; seed < 300; seed++) {
		struct profile profile CLEANUP(profile__exit);
		struct sample samples[NR_SAMPLES];

		fill(&profile, samples, seed);
		check_folded(&profile, samples, NR_SAMPLES, seed % 2);
	}
}

static void check_walk(u64 seed, bool no_inline, bool reverse)
{
	struct view view = { .roots = { { ROOT_COMM, NULL } }, .nr_roots = 1 };
	struct profile profile CLEANUP(profile__exit);
	struct call_tree tree CLEANUP(call_tree__exit) = {};
	struct sample samples[NR_SAMPLES];
	struct line lines[NR_SAMPLES];
	size_t ends[MAX_FRAMES + 2] = {};
	char path[256] = "";
	u64 walked = 0, frames = 0;

	fill(&profile, samples, seed);
	for (u32 i = 0; i < NR_SAMPLES; i++) {
		spell(&samples[i], no_inline, reverse, &lines[i]);
		frames += 1 + drawn__occurrences(lines[i].text, ";");
	}
	view.no_inline = no_inline;
	CU_ASSERT_FATAL(!call_tree__init(&tree, &profile, &view, 0, reverse * CALL_TREE_REVERSE));
	while (call_tree__next(&tree) > 0) {
		u32 depth = tree.node.depth;
		struct amount sum = {};

		if (depth)
			ends[depth] = ends[depth - 1] + sprintf(path + ends[depth - 1], "%s;",
								call_tree__name(&tree, &tree.node));
		for (u32 i = 0; i < NR_SAMPLES; i++) {
			bool within = !strncmp(lines[i].text, path, ends[depth]);

			sum.count += within;
			sum.weight += within ? lines[i].weight : 0;
		}
		CU_ASSERT_FATAL(!memcmp(&sum, &tree.node.total[AFTER], sizeof(sum)));
		walked += sum.count;
	}
	CU_ASSERT_EQUAL(walked, frames);
}

TEST(each_node_holds_the_samples_of_its_path_in_both_directions)
{
	for (u64 seed = 0; seed < 200; seed++)
		check_walk(seed, seed % 2, seed / 2 % 2);
}

static u32 position(const struct sample *sample, const char *name)
{
	u32 i = 0;

	while (i < sample->depth && strcmp(sample->frames[i], name) != 0)
		i++;
	return i;
}

enum {
	FOCUS = 1,
	IGNORE = 2,
	BASE = 4,
	SKIP_AFTER = 8,
	HIDE = 16,
	COLLAPSE = 32,
	RENAME = 64
};

/* Returns whether the sample stays. */
static bool sift(struct sample *sample, u32 filters)
{
	u32 depth = sample->depth, from = depth;

	for (u32 i = 0; i < depth && (filters & RENAME); i++)
		sample->frames[i] =
			strncmp(sample->frames[i], "run ", 4) ? sample->frames[i] : "run";
	if (((filters & FOCUS) && position(sample, "a") == depth) ||
	    ((filters & IGNORE) && position(sample, "run.cold") < depth) ||
	    ((filters & BASE) && position(sample, "run") == depth))
		return false;
	if (filters & BASE)
		from = position(sample, "run");
	if ((filters & SKIP_AFTER) && position(sample, "b") < from)
		from = position(sample, "b");
	if (from < depth)
		sample->thread = NULL;
	sample->depth = 0;
	for (u32 i = from < depth ? from : 0; i < depth; i++) {
		const char *name = sample->frames[i];

		if (!((filters & HIDE) && !strcmp(name, "c")) &&
		    !((filters & COLLAPSE) && sample->depth &&
		      !strcmp(name, sample->frames[sample->depth - 1])))
			sample->frames[sample->depth++] = name;
	}
	return true;
}

TEST(filters_see_inlined_frames_and_keep_the_timeline_in_step)
{
	const char *patterns[] = { "^a", "cold", "r.n", "b", "^c$", " [0-9]+=" };

	for (u32 seed = 0; seed < 512; seed++) {
		struct filter filter = {
			.focus = { .at = &patterns[0], .nr = !!(seed & FOCUS) },
			.ignore = { .at = &patterns[1], .nr = !!(seed & IGNORE) },
			.base = { .at = &patterns[2], .nr = !!(seed & BASE) },
			.skip_after = { .at = &patterns[3], .nr = !!(seed & SKIP_AFTER) },
			.hide = { .at = &patterns[4], .nr = !!(seed & HIDE) },
			.rename = { .at = &patterns[5], .nr = !!(seed & RENAME) },
			.collapse_recursion = seed & COLLAPSE,
		};
		struct profile profile CLEANUP(profile__exit);
		struct sample samples[NR_SAMPLES];
		struct error error;
		u32 nr = 0;

		fill(&profile, samples, seed);
		for (u32 i = 0; i < NR_SAMPLES; i++) {
			if (sift(&samples[i], seed))
				samples[nr++] = samples[i];
		}
		CU_ASSERT_EQUAL(filter__apply(&filter, &profile, &error), nr ? 0 : -ENODATA);
		for (stack_id id = 1; id < profile.stacks.nr; id++)
			CU_ASSERT(profile.stacks.at[id].location &&
				  profile.stacks.at[id].parent < id);
		CU_ASSERT_EQUAL_FATAL(profile.timeline.entries.nr, nr);
		if (nr)
			check_folded(&profile, samples, nr, false);
		for (u32 i = 0; i < nr; i++) {
			const struct timeline_entry *entry = &profile.timeline.entries.at[i];

			CU_ASSERT_EQUAL(entry->weight, samples[i].weight);
			profile.totals.at[entry->total].weight -= entry->weight;
		}
		array__for_each(total, &profile.totals)
			CU_ASSERT_EQUAL(total->weight, 0);
	}
}

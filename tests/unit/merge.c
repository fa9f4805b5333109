// SPDX-License-Identifier: GPL-2.0-only
#include "profile/merge.h"

#include <stdio.h>

#include "embed/format.h"
#include "sample_profile.h"
#include "test.h"

#define PROFILE(name) struct profile name CLEANUP(profile__exit) = {}

/* A machine's recording: one kernel stack, sampled each microsecond from @start. */
static void record(struct profile *p, u64 kernel_base, u64 start, u32 samples, u32 decimals)
{
	profile__init(p);
	p->timeline.budget = samples;

	image_id image = profile__image(p, "[kernel.kallsyms]", "ab", IMAGE_KERNEL, 0);
	struct frame frame = { .function = profile__function(p, "schedule", image, 0) };
	struct location location = { kernel_base + 8, image, profile__frame(p, frame), 0 };
	struct total total = { .stack = profile__stack(p, 0, profile__location(p, location)),
			       .count = 1,
			       .weight = 15 };

	total.thread = profile__thread(p, 1, 1, "init");
	total.event = profile__event(p, "cycles", MEASURE_PERIOD, "cycles", decimals);
	for (u64 i = 0; i < samples; i++)
		timeline__add(p, (struct timeline_entry){ start + i * 1000, 15,
							  profile__add(p, total), 1, 0 });
}

static void start(struct profile *p, u32 budget)
{
	profile__init(p);
	p->timeline.budget = budget;
}

/* A sum over the totals of all that their ids lead to, whatever the ids are. */
static u64 fingerprint(const struct profile *p)
{
	u64 sum = 0;

	array__for_each(total, &p->totals) {
		u64 hash = p->threads.at[total->thread].tid + total->event;

		for (stack_id s = total->stack; s; s = p->stacks.at[s].parent) {
			frame_id f = p->locations.at[p->stacks.at[s].location].frame;

			for (; f; f = p->frames.at[f].outer) {
				string_id name = p->functions.at[p->frames.at[f].function].name;

				hash = hash__mix(hash, p->frames.at[f].line);
				hash += hash__bytes(profile__text(p, name),
						    p->strings.at[name].length);
			}
		}
		for (labels_id l = total->labels; l; l = p->labels.at[l].rest)
			hash += p->strings.at[p->labels.at[l].value].length;
		sum += hash * total->count;
	}
	return sum;
}

TEST(every_sample_keeps_its_frames_thread_and_labels)
{
	for (u64 seed = 0; seed < 50; seed++) {
		u64 expected = 0, items;
		struct error error;
		PROFILE(sum);

		start(&sum, 64);
		for (u64 i = 0; i < 3; i++) {
			PROFILE(one);

			sample_profile__fill(&one, seed + i % 2, 60);
			array__for_each(total, &one.totals)
				total->count %= 1000;
			expected += fingerprint(&one);
			CU_ASSERT_EQUAL(profile__merge(&sum, &one, NULL, NULL), 0);
		}
		CU_ASSERT_EQUAL(fingerprint(&sum), expected);
		CU_ASSERT_EQUAL(embed__check(&sum, &items, &error), 0);
	}
}

TEST(a_fleet_shares_its_stacks_and_keeps_to_the_budget)
{
	u64 count = 0;
	PROFILE(fleet);

	start(&fleet, 2000);
	for (u64 i = 0; i < 1000; i++) {
		char host[16];
		PROFILE(one);

		snprintf(host, sizeof(host), "web%u", (u32)i);
		record(&one, i << 21, i * 100000, 100, 0);
		profile__set(&one, &one.facts, FACT_HOST, host);
		profile__set(&one, &one.facts, FACT_ARCH, "x86_64");
		CU_ASSERT_EQUAL(profile__merge(&fleet, &one, NULL, NULL), 0);
	}
	CU_ASSERT_EQUAL(fleet.stacks.nr, 2);
	CU_ASSERT_EQUAL(fleet.totals.nr, 1);
	CU_ASSERT_EQUAL(fleet.totals.at[0].weight, 1500000);
	CU_ASSERT(fleet.strings.nr < 50);
	CU_ASSERT(fleet.timeline.entries.nr <= 2000);
	array__for_each(entry, &fleet.timeline.entries)
		count += entry->count;
	CU_ASSERT_EQUAL(count, 100000);
	CU_ASSERT_STRING_EQUAL(profile__get(&fleet, &fleet.facts, FACT_ARCH), "x86_64");
	CU_ASSERT_NSTRING_EQUAL(profile__get(&fleet, &fleet.facts, FACT_HOST), "web0; web1; ", 12);
	CU_ASSERT_PTR_NOT_NULL(strstr(profile__get(&fleet, &fleet.facts, FACT_HOST), "; ..."));
}

TEST(a_label_replaces_an_older_one_under_its_key)
{
	PROFILE(one);
	PROFILE(inner);
	PROFILE(outer);

	record(&one, 0, 0, 1, 0);
	one.totals.at[0].labels = profile__labels(&one, 0, LABEL_CPU, "3");
	start(&inner, 0);
	start(&outer, 0);
	profile__merge(&inner, &one, LABEL_FILE, "a");
	profile__merge(&inner, &one, LABEL_FILE, "b");
	CU_ASSERT_EQUAL_FATAL(inner.totals.nr, 2);
	CU_ASSERT_STRING_EQUAL(profile__label(&inner, inner.totals.at[1].labels, LABEL_FILE), "b");
	profile__merge(&outer, &inner, LABEL_FILE, "both");
	CU_ASSERT_EQUAL_FATAL(outer.totals.nr, 1);
	CU_ASSERT_STRING_EQUAL(profile__label(&outer, outer.totals.at[0].labels, LABEL_FILE),
			       "both");
	CU_ASSERT_STRING_EQUAL(profile__label(&outer, outer.totals.at[0].labels, LABEL_CPU), "3");
	CU_ASSERT_EQUAL(outer.timeline.entries.nr, 0);
}

TEST(weights_are_scaled_to_the_most_decimals)
{
	static const u32 decimals[] = { 1, 3, 0 };
	PROFILE(sum);

	start(&sum, 10);
	for (u32 i = 0; i < 3; i++) {
		PROFILE(one);

		record(&one, 0, i, 1, decimals[i]);
		profile__merge(&sum, &one, NULL, NULL);
	}
	CU_ASSERT_EQUAL(sum.events.nr, 1);
	CU_ASSERT_EQUAL(sum.events.at[0].decimals, 3);
	CU_ASSERT_EQUAL(sum.totals.at[0].weight, 1500 + 15 + 15000);
	CU_ASSERT_EQUAL(sum.timeline.entries.at[0].weight, 1500);
	CU_ASSERT_EQUAL(sum.timeline.entries.at[2].weight, 15000);
}

TEST(timelines_are_placed_by_date_and_lines_follow_one_another)
{
	static const char *const dates[] = { "50000", "50300", "10000" };
	PROFILE(dated);
	PROFILE(lines);

	start(&dated, 10);
	start(&lines, 10);
	for (u32 i = 0; i < 3; i++) {
		PROFILE(one);

		record(&one, 0, 7, 1, 0);
		profile__set(&one, &one.facts, FACT_DATE, dates[i]);
		profile__merge(&dated, &one, NULL, NULL);
		one.timeline.untimed = true;
		profile__merge(&lines, &one, NULL, NULL);
		CU_ASSERT_EQUAL(lines.timeline.entries.at[i].time, 7 + i);
	}
	CU_ASSERT(lines.timeline.untimed);
	CU_ASSERT_EQUAL(dated.timeline.entries.at[0].time, 40000);
	CU_ASSERT_EQUAL(dated.timeline.entries.at[1].time, 40300);
	CU_ASSERT_EQUAL(dated.timeline.entries.at[2].time, 0);
	CU_ASSERT_STRING_EQUAL(profile__get(&dated, &dated.facts, FACT_DATE), "10000");
}

TEST(a_timeline_that_is_out_of_order_keeps_its_times)
{
	PROFILE(sum);
	PROFILE(one);

	start(&sum, 10);
	record(&one, 0, 5000, 2, 0);
	one.timeline.entries.at[1].time = 4000;
	profile__merge(&sum, &one, NULL, NULL);
	CU_ASSERT_EQUAL(sum.timeline.entries.at[0].time, 5000);
	CU_ASSERT_EQUAL(sum.timeline.entries.at[1].time, 4000);
}

TEST(a_notice_has_its_share_of_the_whole_and_the_first_settings_stay)
{
	PROFILE(sum);

	start(&sum, 0);
	for (u32 i = 0; i < 4; i++) {
		PROFILE(one);

		record(&one, 0, 0, 100, 0);
		profile__set(&one, &one.settings, "title", i ? "later" : "first");
		if (i == 1 || i == 2)
			profile__notice(&one, "lost", 10, 100, "of samples were lost", "Raise -m.");
		profile__merge(&sum, &one, NULL, NULL);
	}
	CU_ASSERT_EQUAL_FATAL(sum.notices.nr, 1);
	CU_ASSERT_EQUAL(sum.notices.at[0].part, 20);
	CU_ASSERT_EQUAL(sum.notices.at[0].whole, 400);
	CU_ASSERT_STRING_EQUAL(profile__get(&sum, &sum.settings, "title"), "first");
}

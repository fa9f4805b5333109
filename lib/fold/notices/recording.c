// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>

#include "fold/notices/notices.h"
#include "perfdata/features.h"

#define MAX_DUMP_SIZE 65528

/* A few stacks of any recording end early, as while a program starts. */
#define NOTABLE_PERCENT 2

static int add(const struct notice_input *input, const char *kind, u64 part, u64 whole,
	       const char *cause, const char *remedy)
{
	return profile__notice(input->profile, kind, part, whole, cause, remedy) < 0 ? -ENOMEM : 0;
}

static int add_losses(const struct notice_input *input)
{
	const u64 *counts = input->stats->counts;
	u64 lost = counts[COUNT_LOST], nr_throttles = counts[COUNT_THROTTLES];
	u64 throttled = counts[COUNT_THROTTLED_TIME], whole;

	if (!session__has_records(input->session))
		return add(
			input, "side-band", 0, 0,
			"The recording that perf has open was not found, so lost samples, throttling and its header are not known",
			"Mount /proc");
	if (lost &&
	    profile__noticef(input->profile, "lost", lost,
			     saturating_add(lost, counts[COUNT_RECORDED]),
			     "Record with a larger buffer (perf record -m 16M), a lower -F, or -z",
			     "of the samples (%" PRIu64 ") were lost while recording", lost))
		return -ENOMEM;
	if (!nr_throttles)
		return 0;
	if (__builtin_mul_overflow(input->duration, input->nr_throttled, &whole) || !throttled)
		whole = 0;
	else if (whole < throttled)
		whole = throttled;
	return profile__noticef(
		input->profile, "throttled", throttled, whole,
		"Record with a lower -F, or raise the sysctl kernel.perf_event_max_sample_rate",
		"%s kernel throttled sampling (%" PRIu64 " time%s)",
		whole ? "of the time went unsampled where the" : "The", nr_throttles,
		nr_throttles == 1 ? "" : "s");
}

static int add_flaw(const struct notice_input *input, enum stack_flaw flaw, u64 part)
{
	const struct perf_event_attr *attr = &input->tally->callchain->attr;
	u64 whole = input->tally->weight;

	switch (flaw) {
	case FLAW_NO_CHAIN:
		return add(input, "no-call-graph", part, whole,
			   "of the profile was recorded without a call graph",
			   "Record with: perf record -g, or --call-graph dwarf");
	case FLAW_MAX_STACK:
		return profile__noticef(
			input->profile, "max-stack", part, whole,
			attr->type == PERF_TYPE_SOFTWARE &&
					attr->config == PERF_COUNT_SW_BPF_OUTPUT ?
				"In place of perf record --off-cpu, use -e context-switches/period=1/ --switch-events -g" :
				"Raise it (sysctl kernel.perf_event_max_stack=4096) and record with: perf record --call-graph fp,4095",
			"of the stacks were cut at the kernel's limit of %u frames",
			input->tally->callchain->max_stack);
	case FLAW_LBR_FULL:
		return add(input, "truncated", part, whole,
			   "of the stacks are deeper than the CPU's branch records",
			   "Record with: perf record --call-graph dwarf, or -g");
	case FLAW_SHORT_DUMP:
		return profile__noticef(
			input->profile, "truncated", part, whole,
			attr->sample_stack_user < MAX_DUMP_SIZE ?
				"Record with: perf record --call-graph dwarf,65528" :
				"Record with: perf record --call-graph fp, after building with -fno-omit-frame-pointer",
			"of the stacks are truncated: they are deeper than the %u bytes that were dumped",
			attr->sample_stack_user);
	case FLAW_PARTIAL_DUMP:
		return add(
			input, "truncated", part, whole,
			"of the stacks are truncated: their dump ends early, at a page of the stack that was not in memory",
			"Large locals need perf record --call-graph dwarf,65528, and frame pointers (-g) if they stay untouched");
	case FLAW_NO_RULE:
		return add(
			input, "truncated", part, whole,
			"of the stacks are truncated at code with neither unwind tables nor frame pointers, or whose file is missing",
			"Build it with -fasynchronous-unwind-tables, or bring its file with perf archive or --symfs");
	case FLAW_NO_DEFERRED_CHAIN:
		return add(
			input, "deferred", part, whole,
			"of the stacks lack their user frames, whose deferred call chain is not in the recording",
			"Record without defer");
	case FLAW_ARCHITECTURE:
		return profile__noticef(
			input->profile, "architecture", part, whole,
			"Build with -fno-omit-frame-pointer and record with: perf record -g",
			"of the stacks lack their user frames: we cannot unwind this recording's %.32s registers",
			header__string(&input->session->header, FEATURE_ARCH) ?: "unknown");
	default:
		return 0;
	}
}

/* Dumps that end too soon are one notice, worded for the commoner cause. */
static u64 weight_of(const struct event_tally *tally, enum stack_flaw flaw)
{
	u64 full = tally->flawed[FLAW_SHORT_DUMP], partial = tally->flawed[FLAW_PARTIAL_DUMP];

	if (flaw != FLAW_SHORT_DUMP && flaw != FLAW_PARTIAL_DUMP)
		return tally->flawed[flaw];
	return (flaw == FLAW_SHORT_DUMP) == (full >= partial) ? saturating_add(full, partial) : 0;
}

static int add_filtered_event(const struct notice_input *input)
{
	struct profile *profile = input->profile;

	return profile__noticef(profile, "selection", 0, 0, "Choose an event with --event NAME",
				"perf's filters leave no sample of %s, so this is %s",
				input->filtered_event,
				profile__text(profile, profile->events.at[input->event].name));
}

int notices__add_for_recording(const struct notice_input *input)
{
	const u64 *counts = input->stats->counts;
	u64 nr_guests = counts[COUNT_GUESTS_FOLDED] ? 0 : counts[COUNT_GUESTS_SEEN];

	if (add_losses(input) || (input->filtered_event && add_filtered_event(input)))
		return -ENOMEM;
	for (enum stack_flaw flaw = 0; flaw < NR_STACK_FLAWS; flaw++) {
		u64 part = weight_of(input->tally, flaw);

		if (is_at_least(part, input->tally->weight, NOTABLE_PERCENT) &&
		    add_flaw(input, flaw, part))
			return -ENOMEM;
	}
	if (nr_guests && add(input, "guest", nr_guests, nr_guests + counts[COUNT_FOLDED],
			     "of the samples are of a guest, and perf has left them out",
			     "Give perf script --guestkallsyms, --guestmount or --guest-code"))
		return -ENOMEM;
	if (counts[COUNT_WITHOUT_CPU] &&
	    add(input, "cpu", counts[COUNT_WITHOUT_CPU], counts[COUNT_FOLDED],
		"of the samples do not say their CPU", "Record with: perf record --sample-cpu"))
		return -ENOMEM;
	if (counts[COUNT_NEGATIVE] &&
	    add(input, "negative", counts[COUNT_NEGATIVE], counts[COUNT_FOLDED],
		"of the samples have a negative weight, taken as 0",
		"To see them, root the graph by that field with --by field:NAME"))
		return -ENOMEM;
	if (input->tally->weight == UINT64_MAX)
		return add(input, "overflow", 0, 0,
			   "The weights add up to more than 64 bits hold, so shares are not exact",
			   "Use --weight samples");
	return 0;
}

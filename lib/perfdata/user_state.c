// SPDX-License-Identifier: GPL-2.0-only
#include "perfdata/user_state.h"

#include "perfdata/sample_record.h"

#define ATTR_DEFER_CALLCHAIN 38

#define MAX_RECORD_WORDS (UINT16_MAX / 8)

static size_t count(u64 bits)
{
	return __builtin_popcountll(bits);
}

/* perf merges a deferred chain into a copy, which nothing follows. */
static bool defers_chains(const struct perf_event_attr *attr)
{
	u64 flags;

	memcpy(&flags, (const char *)attr + offsetof(struct perf_event_attr, read_format) + 8,
	       sizeof(flags));
	return flags >> (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 63 - ATTR_DEFER_CALLCHAIN :
								  ATTR_DEFER_CALLCHAIN) &
	       1;
}

bool user_state__is_readable(const struct perf_event_attr *attr)
{
	return attr->sample_type & PERF_SAMPLE_CALLCHAIN &&
	       attr->sample_type & PERF_SAMPLE_REGS_USER &&
	       !(attr->sample_type & ~KNOWN_SAMPLE_BITS) &&
	       !(attr->branch_sample_type & ~KNOWN_BRANCH_BITS) &&
	       !(attr->read_format & ~KNOWN_FORMAT_BITS) && !defers_chains(attr);
}

/* Whether the sample's record starts at @words. Its fixed fields are readable. */
static bool starts_record(const u64 *words, u64 type, const struct sample *sample)
{
	const struct perf_event_header *header = (const void *)words++;

	if (header->type != PERF_RECORD_SAMPLE || header->misc != sample->misc)
		return false;
	words += !!(type & PERF_SAMPLE_IDENTIFIER);
	if (type & PERF_SAMPLE_IP && *words++ != sample->ip)
		return false;
	words += !!(type & PERF_SAMPLE_TID);
	return !(type & PERF_SAMPLE_TIME) || *words == sample->time;
}

/* Walks back from the chain. A group's size is found by trying each, from the smallest. */
static const u64 *find_record(const struct perf_event_attr *attr, const struct sample *sample)
{
	const u64 *at = sample->chain - 1;
	u64 type = attr->sample_type, format = attr->read_format;
	size_t fixed = 1 + count(type & SAMPLE_FIXED_FIELDS);
	size_t times =
		count(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
	size_t value = 1 + count(format & (PERF_FORMAT_ID | FORMAT_LOST));

	if (type & PERF_SAMPLE_READ && format & PERF_FORMAT_GROUP) {
		at -= 1 + times;
		for (u64 nr = 1; nr * value < MAX_RECORD_WORDS; nr++) {
			at -= value;
			/* perf has parsed this record, so the true size is reached. */
			if (*at == nr && starts_record(at - fixed, type, sample))
				return at - fixed;
		}
		return NULL;
	}
	at -= fixed + (type & PERF_SAMPLE_READ ? times + value : 0);
	return starts_record(at, type, sample) ? at : NULL;
}

int user_state__read(struct user_state *state, const struct perf_event_attr *attr,
		     const struct sample *sample)
{
	const u64 *record = sample->chain ? find_record(attr, sample) : NULL;

	if (!record)
		return -EBADMSG;

	const char *start = (const char *)record;
	struct bytes rest = { start, start + ((const struct perf_event_header *)record)->size,
			      false, false };

	bytes__take(&rest, (const char *)(sample->chain + sample->nr_chain) - start);
	if (attr->sample_type & PERF_SAMPLE_RAW)
		bytes__take(&rest, sizeof(u32) + (u64)sample->raw_size);
	if (attr->sample_type & PERF_SAMPLE_BRANCH_STACK) {
		u64 entry = sizeof(struct perf_branch_entry) +
			    (attr->branch_sample_type & BRANCH_COUNTERS ? 8 : 0);

		bytes__take(&rest, attr->branch_sample_type & BRANCH_HW_INDEX ? 16 : 8);
		bytes__take(&rest, sample->nr_branches * entry);
	}

	u64 abi = bytes__u64(&rest);

	if (rest.failed || abi > PERF_SAMPLE_REGS_ABI_64 ||
	    (uintptr_t)rest.at % 8 != (uintptr_t)start % 8)
		return -EBADMSG;
	if (abi == PERF_SAMPLE_REGS_ABI_NONE)
		return -ENOENT;

	*state = (struct user_state){ .abi32 = abi == PERF_SAMPLE_REGS_ABI_32 };
	state->sample.mask = attr->sample_regs_user;
	state->sample.regs = (const u64 *)bytes__take(&rest, count(attr->sample_regs_user) * 8);
	if (attr->sample_type & PERF_SAMPLE_STACK_USER)
		state->room = bytes__u64(&rest);
	if (state->room) {
		state->sample.stack = bytes__take(&rest, state->room);
		state->sample.size = bytes__u64(&rest);
	}
	return rest.failed || state->sample.size > state->room ? -EBADMSG : 0;
}

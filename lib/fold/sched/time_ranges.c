// SPDX-License-Identifier: GPL-2.0-only
#include "fold/sched/time_ranges.h"

#include <ctype.h>
#include <math.h>
#include <sys/param.h>

#define SECOND 1000000000

/* These read at *@at, and move it on. A double would not hold a clock's nanoseconds. */
static u64 read_seconds(char **at)
{
	u64 time = isdigit((u8)(*at)[0]) ? strtoull(*at, at, 10) * SECOND : 0;

	*at += **at == '.';
	for (u64 unit = SECOND / 10; isdigit((u8)(*at)[0]); unit /= 10)
		time += (*(*at)++ - '0') * unit;
	return time;
}

/* "FROM,TO", of which either may be left out. */
static struct time_range read_absolute(char **at, u64 origin)
{
	u64 from = read_seconds(at);

	*at += **at == ',';

	u64 to = read_seconds(at);

	return (struct time_range){ origin + from, to ? origin + to : NO_TIME };
}

static u64 time_at(struct time_span whole, double percent)
{
	return whole.first + llround(percent / 100 * (double)(whole.last - whole.first));
}

/* "10%-30%", or "10%/2" for the second slice of 10%, or "10%" for the first. */
static struct time_range read_percent(char **at, struct time_span whole)
{
	double from = 0, to = strtod(*at, at);

	*at += **at == '%';
	if (**at == '-') {
		from = to;
		to = strtod(*at + 1, at);
		*at += **at == '%';
	} else if (**at == '/') {
		double slice = strtod(*at + 1, at);

		from = to * (slice - 1);
		to *= slice;
	}
	return (struct time_range){ time_at(whole, from), time_at(whole, to) };
}

static int compare_starts(const void *left, const void *right)
{
	const struct time_range *a = left, *b = right;

	return order(a->from, b->from);
}

int time_ranges__parse(time_ranges *ranges, const char *text, bool relative,
		       const struct header *header)
{
	struct bytes times = header->features[FEATURE_SAMPLE_TIME];
	struct time_span whole = { bytes__u64_at(times, 0), bytes__u64_at(times, sizeof(u64)) };
	char *at = (char *)(text ?: "");
	bool in_percent = strchr(at, '%');

	do {
		at += strspn(at, " \t");

		struct time_range range = in_percent ?
						  read_percent(&at, whole) :
						  read_absolute(&at, relative ? whole.first : 0);

		if (array__push(ranges, range) < 0)
			return -ENOMEM;
		at += strspn(at, " \t") ?: *at != '\0';
	} while (*at);

	/* Percentages may come in any order, and overlap. */
	array__sort(ranges, compare_starts);
	for (struct time_range *range = ranges->at + 1; range < ranges->at + ranges->nr; range++) {
		range->from = MAX(range->from, range[-1].to);
		range->to = MAX(range->to, range->from);
	}
	return 0;
}

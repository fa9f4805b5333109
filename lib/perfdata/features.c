// SPDX-License-Identifier: GPL-2.0-only
#include "perfdata/features.h"

#include <inttypes.h>
#include <stdio.h>

#define USUAL_LBR_DEPTH 32

const char *header__string(const struct header *header, enum feature feature)
{
	struct bytes bytes = header->features[feature];
	const char *text = bytes__sized_string(&bytes);

	return *text ? text : NULL;
}

bool header__lists_idle_files(const struct header *header)
{
	struct bytes words = header->features[FEATURE_CMDLINE];

	return words.at && memmem(words.at, bytes__left(&words), "--buildid-a", 11);
}

u32 header__lbr_depth(const struct header *header)
{
	struct bytes caps = header->features[FEATURE_CPU_PMU_CAPS];

	for (u32 nr = bytes__u32(&caps); nr && !caps.failed; nr--) {
		const char *name = bytes__sized_string(&caps), *value = bytes__sized_string(&caps);

		if (!strcmp(name, "branches"))
			return strtoul(value, NULL, 10) ?: USUAL_LBR_DEPTH;
	}
	return USUAL_LBR_DEPTH;
}

static bool set_fact(struct profile *profile, const char *key, const char *value)
{
	return !value || !*value || profile__set(profile, &profile->facts, key, value) >= 0;
}

static bool set_number(struct profile *profile, const char *key, u64 value)
{
	char text[24];

	snprintf(text, sizeof(text), "%" PRIu64, value);
	return !value || set_fact(profile, key, text);
}

static bool set_command(const struct header *header, struct profile *profile)
{
	struct bytes words = header->features[FEATURE_CMDLINE];
	struct outbuf line CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	for (u32 nr = bytes__u32(&words); nr && bytes__left(&words); nr--)
		outbuf__printf(&line, "%s%s", line.length ? " " : "", bytes__sized_string(&words));

	const char *text = outbuf__string(&line);

	return text && set_fact(profile, FACT_COMMAND, text);
}

u64 header__date(const struct header *header, u64 time)
{
	struct bytes clock = bytes__from(header->features[FEATURE_CLOCK_DATA], 8);
	u64 calendar = bytes__u64(&clock), reference = bytes__u64(&clock);

	return clock.failed || !time ? 0 : calendar + time - reference;
}

int header__describe(const struct header *header, struct profile *profile, struct time_span times)
{
	bool ok = set_fact(profile, FACT_HOST, header__string(header, FEATURE_HOSTNAME)) &&
		  set_fact(profile, FACT_KERNEL, header__string(header, FEATURE_OSRELEASE)) &&
		  set_fact(profile, FACT_ARCH, header__string(header, FEATURE_ARCH)) &&
		  set_fact(profile, FACT_CPU, header__string(header, FEATURE_CPUDESC)) &&
		  set_command(header, profile) &&
		  set_number(profile, FACT_DATE, header__date(header, times.first)) &&
		  set_number(profile, FACT_DURATION, times.last - times.first);

	return ok ? 0 : -ENOMEM;
}

// SPDX-License-Identifier: GPL-2.0-only
#include "header.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/outbuf.h"

#define BUILD_ID_MAX 20
#define USUAL_LBR_DEPTH 32

const char *header__string(const struct recording *recording, enum feature feature)
{
	struct bytes bytes = recording->features[feature];
	const char *text = bytes__sized_string(&bytes);

	return *text ? text : NULL;
}

/* As for perf, a path's last entry counts. */
static int index_ids(struct listed_ids *listed, struct bytes list)
{
	while (bytes__left(&list)) {
		struct bytes header = bytes__from(list, offsetof(struct perf_event_header, misc));
		u16 misc = bytes__u16(&header), size = bytes__u16(&header);
		struct bytes entry = bytes__slice(&list, size);
		struct bytes name =
			bytes__from(entry, offsetof(struct perf_record_header_build_id, filename));

		if (name.failed)
			break;

		const char *id = entry.at + offsetof(struct perf_record_header_build_id, data);
		u8 length = misc & PERF_RECORD_MISC_BUILD_ID_SIZE ? id[BUILD_ID_MAX] : BUILD_ID_MAX;
		int path = string_pool__add(&listed->paths, bytes__string(&name));

		if (path < 0 || array__resize(&listed->ids, listed->paths.nr))
			return -ENOMEM;
		listed->ids.at[path] =
			(struct listed_id){ id, length < BUILD_ID_MAX ? length : BUILD_ID_MAX };
	}
	listed->indexed = true;
	return 0;
}

int listed_ids__find(struct listed_ids *listed, const struct recording *recording, const char *path,
		     char text[BUILD_ID_TEXT_SIZE])
{
	if (!listed->indexed && index_ids(listed, recording->features[FEATURE_BUILD_ID]))
		return -ENOMEM;

	int id = string_pool__add(&listed->paths, path);

	text[0] = '\0';
	if (id >= 0 && id < (int)listed->ids.nr)
		build_id__format(text, listed->ids.at[id].bytes, listed->ids.at[id].size);
	return id < 0 ? id : 0;
}

void listed_ids__exit(struct listed_ids *listed)
{
	string_pool__exit(&listed->paths);
	array__exit(&listed->ids);
}

bool header__lists_idle_files(const struct recording *recording)
{
	struct bytes words = recording->features[FEATURE_CMDLINE];

	return words.at && memmem(words.at, bytes__left(&words), "--buildid-a", 11);
}

u32 header__lbr_depth(const struct recording *recording)
{
	struct bytes caps = recording->features[FEATURE_CPU_PMU_CAPS];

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

static bool set_command(const struct recording *recording, struct profile *profile)
{
	struct bytes words = recording->features[FEATURE_CMDLINE];
	struct outbuf line CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	for (u32 nr = bytes__u32(&words); nr && bytes__left(&words); nr--)
		outbuf__printf(&line, "%s%s", line.length ? " " : "", bytes__sized_string(&words));

	const char *text = outbuf__string(&line);

	return text && set_fact(profile, FACT_COMMAND, text);
}

/* Only "perf record -k" relates its clock to the calendar. A file's date is not its content. */
static u64 date_of(const struct recording *recording, u64 time)
{
	struct bytes clock = bytes__from(recording->features[FEATURE_CLOCK_DATA], 8);
	u64 calendar = bytes__u64(&clock), reference = bytes__u64(&clock);

	return clock.failed || !time ? 0 : calendar + time - reference;
}

int header__describe(const struct recording *recording, struct profile *profile,
		     struct time_span times)
{
	bool ok = set_fact(profile, FACT_HOST, header__string(recording, FEATURE_HOSTNAME)) &&
		  set_fact(profile, FACT_KERNEL, header__string(recording, FEATURE_OSRELEASE)) &&
		  set_fact(profile, FACT_ARCH, header__string(recording, FEATURE_ARCH)) &&
		  set_fact(profile, FACT_CPU, header__string(recording, FEATURE_CPUDESC)) &&
		  set_command(recording, profile) &&
		  set_number(profile, FACT_DATE, date_of(recording, times.first)) &&
		  set_number(profile, FACT_DURATION, times.last - times.first);

	return ok ? 0 : -ENOMEM;
}

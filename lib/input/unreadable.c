// SPDX-License-Identifier: GPL-2.0-only
/* Files that people may try, and what to do with them. */
#include "input/readers.h"

static const struct {
	const char *magic, *advice;
} kinds[] = {
	{ "\x1f\x8b", "is compressed: pipe it through zcat" },
	{ "\3757zXZ", "is compressed: pipe it through xzcat" },
	{ "\x28\xb5\x2f\xfd", "is compressed: pipe it through zstdcat" },
	{ "BZh91AY", "is compressed: pipe it through bzcat" },
	{ "\xff\xfe", "is UTF-16: pipe it through iconv -f UTF-16 -t UTF-8" },
	{ "\xfe\xff", "is UTF-16: pipe it through iconv -f UTF-16 -t UTF-8" },
	{ "\177ELF", "is a program: to record it, put -- before it" },
	{ "#!/", "is a program: to record it, put -- before it" },
};

static const char *find_advice(struct span start)
{
	if (input__is_recording(start.start, span__length(start)))
		return "is a recording: draw it first, or use perf flame, which reads it";
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (span__starts_with(start, kinds[i].magic))
			return kinds[i].advice;
	}
	return NULL;
}

bool unreadable__matches(const struct lines *lines)
{
	return find_advice(lines__waiting(lines));
}

int unreadable__refuse(struct lines *lines, struct profile *profile UNUSED)
{
	return error__set(lines->error, -EINVAL, "%s %s", lines->input->name,
			  find_advice(lines__waiting(lines)));
}

// SPDX-License-Identifier: GPL-2.0-only
/* An SVG that holds its profile. */
#include "embed/embed.h"
#include "input/readers.h"

bool svg__matches(const struct lines *lines)
{
	static const char *const openings[] = {
		"<?xml ", "<!DOCTYPE ", "<!--", "<svg ", "<svg\n", "<svg\r", "<svg>", "<metadata ",
	};
	struct span start = lines__waiting(lines);

	while (start.start < start.end && (is_blank(*start.start) || *start.start == '\n'))
		start.start++;
	for (size_t i = 0; i < ARRAY_SIZE(openings); i++) {
		if (span__starts_with(start, openings[i]))
			return true;
	}
	return false;
}

int svg__read(struct lines *lines, struct profile *profile)
{
	struct error cause = {};
	int err = lines__read_all(lines);

	if (err)
		return err;
	err = embed__read(lines->buffer.at, lines->buffer.nr, profile, &cause);
	return err ? error__set(lines->error, err, "%s: %s", lines->input->name,
				error__message(&cause, err)) :
		     0;
}

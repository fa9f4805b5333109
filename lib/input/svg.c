// SPDX-License-Identifier: GPL-2.0-only
/* An SVG that holds its profile. */
#include "embed/embed.h"
#include "input/readers.h"

static struct span skip_space(struct span text)
{
	while (text.start < text.end && (is_blank(*text.start) || *text.start == '\n'))
		text.start++;
	return text;
}

bool svg__matches(const struct lines *lines)
{
	static const char *const openings[] = {
		"<?xml ", "<!DOCTYPE ", "<!--", "<svg ", "<svg\n", "<svg\r", "<svg>", "<metadata ",
	};
	struct span start = skip_space(lines__waiting(lines));

	for (size_t i = 0; i < ARRAY_SIZE(openings); i++) {
		if (span__starts_with(start, openings[i]))
			return true;
	}
	return false;
}

/* Whether cat has put another file after an SVG. Inner <svg> elements may end in a row. */
static bool is_joined(struct span rest)
{
	for (const char *end; (end = span__find(rest, "</svg>"));) {
		rest = skip_space((struct span){ end + strlen("</svg>"), rest.end });
		if (!span__is_empty(rest) && *rest.start &&
		    (*rest.start != '<' || span__starts_with(rest, "<?xml ") ||
		     span__starts_with(rest, "<!DOCTYPE ")))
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
	if (is_joined(lines__waiting(lines)))
		return lines__fail(
			lines, -EINVAL,
			"goes on after the end of its SVG: to add several up, name each as an input");
	err = embed__read(lines->buffer.at, lines->buffer.nr, profile, &cause);
	return err ? error__set(lines->error, err, "%s: %s", lines->input->name,
				error__message(&cause, err)) :
		     0;
}

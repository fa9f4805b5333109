// SPDX-License-Identifier: GPL-2.0-only
/* An SVG gives the profile that it holds, or else the stacks that it shows. */
#include "embed/embed.h"
#include "input/readers.h"
#include "input/svg/boxes.h"

bool svg__matches(const struct lines *lines)
{
	static const char *const openings[] = {
		"<?xml ", "<!DOCTYPE ", "<!--", "<svg ", "<svg\n", "<svg\r", "<svg>", "<metadata ",
	};
	struct span start = span__skip_space(lines__waiting(lines));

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
		rest = span__skip_space((struct span){ end + strlen("</svg>"), rest.end });
		if (!span__is_empty(rest) && *rest.start &&
		    (*rest.start != '<' || span__starts_with(rest, "<?xml ") ||
		     span__starts_with(rest, "<!DOCTYPE ")))
			return true;
	}
	return false;
}

static int read_picture(struct lines *lines, struct profile *profile)
{
	svg_boxes boxes = {};

	if (span__find(lines__waiting(lines), "<html"))
		return lines__fail(
			lines, -EINVAL,
			"is a web page. If async-profiler wrote it, convert it with jfrconv -o collapsed");

	int err = svg_boxes__parse(&boxes, lines, profile) ?:
			  svg_boxes__to_stacks(&boxes, lines, profile);

	array__exit(&boxes);
	return err == -ENOENT ?
		       lines__fail(lines, err, "holds no profile, and no frames of a flame graph") :
		       err;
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
	if (err == -ENOENT)
		return read_picture(lines, profile);
	return err ? error__set(lines->error, err, "%s: %s", lines->input->name,
				error__message(&cause, err)) :
		     0;
}

// SPDX-License-Identifier: GPL-2.0-only
#include "drawn.h"

#include <stdio.h>

#include "input/input.h"
#include "output/svg/color.h"

void drawn__read(struct profile *profile, const char *folded)
{
	struct input input = {
		.name = "test",
		.fd = -1,
		.start = folded,
		.start_size = strlen(folded),
		.keep_order = true,
	};
	struct error error = {};

	CU_ASSERT_FATAL(!profile__init(profile));
	profile->timeline.budget = TIMELINE_DEFAULT_BUDGET;
	CU_ASSERT_FATAL(!input__read(&input, profile, &error));
}

static const char *run(const char *format, struct profile *profile, const struct view *view,
		       const struct picture *picture)
{
	static const struct view by_comm = { .roots = { { ROOT_COMM, NULL } }, .nr_roots = 1 };
	static struct outbuf out = { .fd = OUTBUF_MEMORY };
	struct output_job job = { .profile = profile,
				  .view = view ?: &by_comm,
				  .picture = picture };
	struct error error = {};

	out.length = 0;
	CU_ASSERT_FATAL(!output_format__by_name(format)->write(&job, &out, &error));
	return outbuf__string(&out);
}

const char *drawn__folded(struct profile *profile, const struct view *view)
{
	return run("folded", profile, view, NULL);
}

const char *drawn__svg(struct profile *profile, const struct view *view, struct picture picture)
{
	picture.is_static = true;
	return run("svg", profile, view, &picture);
}

static const char *value_of(const char *svg, const char *title, const char *attribute)
{
	char key[128];

	snprintf(key, sizeof(key), "<title>%s", title);
	svg = strstr(svg, key);
	CU_ASSERT_FATAL(svg != NULL);
	snprintf(key, sizeof(key), " %s=\"", attribute);
	return svg ? strstr(svg, key) + strlen(key) : "";
}

double drawn__number(const char *svg, const char *title, const char *attribute)
{
	return strtod(value_of(svg, title, attribute), NULL);
}

u32 drawn__fill(const char *svg, const char *title)
{
	const char *value = value_of(svg, title, "fill");
	char color[32];

	snprintf(color, sizeof(color), "%.*s", (int)strcspn(value, "\""), value);
	return color__parse(color);
}

u32 drawn__occurrences(const char *text, const char *part)
{
	u32 nr = 0;

	for (size_t length = strlen(part); *text; text++)
		nr += !strncmp(text, part, length);
	return nr;
}

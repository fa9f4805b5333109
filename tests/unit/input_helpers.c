// SPDX-License-Identifier: GPL-2.0-only
#include "input_helpers.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "options.h"

struct profile profile;
struct error error;

int read_input(struct input input)
{
	profile__exit(&profile);
	error = (struct error){};
	input.name = "in";
	CU_ASSERT_FATAL(!profile__init(&profile));
	profile.timeline.budget = TIMELINE_DEFAULT_BUDGET;
	return input__read(&input, &profile, &error);
}

int read_bytes(const void *bytes, size_t size)
{
	return read_input((struct input){ .fd = -1, .start = bytes, .start_size = size });
}

int read_text(const char *text)
{
	return read_bytes(text, strlen(text));
}

int read_file(struct outbuf *text, bool (*go_on)(const struct input *input, u64 bytes))
{
	int fd = memfd_create("input", 0);

	CU_ASSERT_FATAL(pwrite(fd, text->data, text->length, 0) == (ssize_t)text->length);

	int err = read_input((struct input){ .fd = fd, .go_on = go_on });

	close(fd);
	outbuf__exit(text);
	return err;
}

const char *partial(void)
{
	return profile__get(&profile, &profile.facts, FACT_PARTIAL) ?: "";
}

bool folds_to(const char *option, const char *expected)
{
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct options options CLEANUP(options__exit) = {};

	CU_ASSERT_FATAL(!options__parse(&options, OPTIONS_COMMAND, 1, (char **)&option, &error));

	struct output_job job = { .profile = &profile,
				  .view = &options.view,
				  .picture = &options.picture,
				  .mark_kernel = options.mark_kernel,
				  .mark_jit = options.mark_jit };

	if (!output_format__by_name("folded")->write(&job, &out, &error) &&
	    !strcmp(outbuf__string(&out), expected))
		return true;
	printf("\n%s\n%s", error.message, outbuf__string(&out));
	return false;
}

struct outbuf repeated(const char *start, const char *piece, u32 times, const char *end)
{
	struct outbuf text = { .fd = OUTBUF_MEMORY };

	outbuf__puts(&text, start);
	while (times--)
		outbuf__puts(&text, piece);
	outbuf__puts(&text, end);
	return text;
}

bool has_notice(const char *kind)
{
	array__for_each(notice, &profile.notices) {
		if (!strcmp(profile__text(&profile, notice->kind), kind))
			return true;
	}
	return false;
}

// SPDX-License-Identifier: GPL-2.0-only
#include "annotate/excerpts.h"

#include <sys/param.h>

#include "base/text.h"

#define CONTEXT 2
#define MAX_GAP 8 /* lines without code, between two of one function */
#define MAX_LINE_BYTES 256
#define MAX_LINES 100000 /* in a profile */
#define TAB_WIDTH 8

struct wanted_line {
	string_id file;
	listing_id listing;
	u32 number;
	function_id function;
};

struct excerpter {
	struct profile *profile;
	struct source_reader reader;
	TABLE(struct wanted_line) wanted;
	ARRAY(const char *) starts; /* of the lines of the file, and then its end */
	struct outbuf line;
};

static void excerpter__exit(struct excerpter *excerpter)
{
	source_reader__exit(&excerpter->reader);
	table__exit(&excerpter->wanted);
	array__exit(&excerpter->starts);
	outbuf__exit(&excerpter->line);
}

static int list_wanted(struct excerpter *excerpter, listing_id first)
{
	const struct profile *profile = excerpter->profile;

	for (u32 i = profile__instruction_after(profile, first, -1); i < profile->instructions.nr;
	     i++) {
		const struct instruction *row = &profile->instructions.at[i];
		const struct listing *listing = &profile->listings.at[row->listing];

		if (!listing->function)
			continue;
		if (!row->distance &&
		    source_reader__add_checksums(&excerpter->reader, listing->address))
			return -ENOMEM;
		for (frame_id at = row->frame; at; at = profile->frames.at[at].outer) {
			const struct frame *frame = &profile->frames.at[at];
			struct wanted_line line = { frame->file, row->listing, frame->line,
						    frame->function };

			if (line.file && line.number &&
			    table__intern(&excerpter->wanted, &line, sizeof(line)) < 0)
				return -ENOMEM;
		}
	}
	return 0;
}

static int compare_wanted(const void *left, const void *right)
{
	const struct wanted_line *a = left, *b = right;

	return order(a->file, b->file)		     ?:
		       order(a->listing, b->listing) ?:
		       order(a->number, b->number)   ?:
						       order(a->function, b->function);
}

static int compare_lines(const void *left, const void *right)
{
	const struct source_line *a = left, *b = right;

	return order(a->listing, b->listing)   ?:
		       order(a->file, b->file) ?:
						 order(a->number, b->number);
}

static int open_file(struct excerpter *excerpter, string_id file)
{
	struct outbuf *text = &excerpter->reader.text;

	if (source_reader__read(&excerpter->reader, profile__text(excerpter->profile, file)) ||
	    !outbuf__string(text))
		return -ENOMEM;

	const char *at = text->data;

	if (!strncmp(at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		at += strlen(BYTE_ORDER_MARK);
	excerpter->starts.nr = 0;
	while (array__push(&excerpter->starts, at) >= 0) {
		if (!*at)
			return 0;
		at += strcspn(at, "\r\n");
		at += at[0] == '\r' && at[1] == '\n' ? 2 : !!*at;
	}
	return -ENOMEM;
}

static int add_line(struct profile *profile, const struct wanted_line *wanted, u32 number,
		    const char *text)
{
	int id = text ? profile__string(profile, text) : -ENOMEM;
	struct source_line line = { wanted->listing, wanted->file, number, id };

	return id < 0 || array__push(&profile->source_lines, line) < 0 ? -ENOMEM : 0;
}

/* With spaces for its tabs, and none at the end. NULL when out of memory. */
static const char *spell_line(struct excerpter *excerpter, u32 number)
{
	const char *at = excerpter->starts.at[number - 1], *end = excerpter->starts.at[number];
	struct outbuf *out = &excerpter->line;
	size_t length = 0;

	out->length = 0;
	for (u32 column = 0; at < end && out->length < MAX_LINE_BYTES && !out->error;) {
		u32 character = text__next(&at);
		bool is_space = character < 0x80 && strchr(" \t\r\n\f", (int)character);

		do {
			text__put(out, is_space ? ' ' : character);
		} while (++column % TAB_WIDTH && character == '\t');
		length = is_space ? length : out->length;
	}
	out->length = length;
	if (at < end)
		outbuf__puts(out, "..");
	return outbuf__string(out);
}

/* @done is the last line of that file which the listing has. */
static int add_around(struct excerpter *excerpter, const struct wanted_line *wanted, bool fills_gap,
		      u32 *done)
{
	u64 from = fills_gap || wanted->number <= CONTEXT ? 1 : wanted->number - CONTEXT;
	u64 to = MIN((u64)wanted->number + CONTEXT, excerpter->starts.nr - 1);

	for (u64 number = MAX(from, *done + 1ULL);
	     number <= to && excerpter->profile->source_lines.nr < MAX_LINES; number++) {
		if (add_line(excerpter->profile, wanted, number, spell_line(excerpter, number)))
			return -ENOMEM;
		*done = number;
	}
	return 0;
}

int excerpts__add(struct profile *profile, struct binary *binary, listing_id first,
		  const pattern_list *maps)
{
	struct excerpter excerpter CLEANUP(excerpter__exit) = { .profile = profile,
								.line.fd = OUTBUF_MEMORY };
	u32 first_line = profile->source_lines.nr, done = 0;
	struct wanted_line last = {};

	if (source_reader__init(&excerpter.reader, binary, maps) || list_wanted(&excerpter, first))
		return -ENOMEM;
	array__sort(&excerpter.wanted, compare_wanted);
	array__for_each(wanted, &excerpter.wanted) {
		bool is_new = wanted->file != last.file || wanted->listing != last.listing;
		bool fills_gap = !is_new && wanted->function == last.function &&
				 wanted->number - last.number <= MAX_GAP + 1;

		if (wanted->file != last.file && open_file(&excerpter, wanted->file))
			return -ENOMEM;

		const char *remark = profile->source_lines.nr < MAX_LINES ?
					     excerpter.reader.remark :
					     "is past the limit of 100,000 lines";

		done = is_new ? 0 : done;
		if ((is_new && remark && add_line(profile, wanted, 0, remark)) ||
		    add_around(&excerpter, wanted, fills_gap, &done))
			return -ENOMEM;
		last = *wanted;
	}
	if (profile->source_lines.nr > first_line)
		qsort(profile->source_lines.at + first_line, profile->source_lines.nr - first_line,
		      sizeof(struct source_line), compare_lines);
	return 0;
}

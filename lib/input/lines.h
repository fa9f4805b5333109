/* SPDX-License-Identifier: GPL-2.0-only */
/* Cuts an input into lines, in memory that follows the longest one, and keeps count of bad ones. */
#ifndef FLAME_INPUT_LINES_H
#define FLAME_INPUT_LINES_H

#include "base/text.h"
#include "input/stream.h"

#define BAD_LINES_LISTED 6

struct lines {
	const struct input *input;
	struct error *error;
	struct stream stream;
	ARRAY(char) buffer;
	size_t next; /* the first byte of the buffer that was not handed out */
	char line_break;
	bool at_end;
	bool unterminated; /* the latest line is the last, and has no line break */
	int err;
	u64 number; /* of the latest line */

	u64 nr_bad, bad[BAD_LINES_LISTED];
	char first_bad[160]; /* what is wrong with the first */
};

/* Reads the first block, and steps over a byte order mark. lines__exit() follows either way. */
int lines__init(struct lines *lines, const struct input *input, struct error *error);
void lines__exit(struct lines *lines);

/* Reads the rest of the input, which then waits whole. Returns 0 or a negative errno. */
int lines__read_all(struct lines *lines);

static inline struct span lines__waiting(const struct lines *lines)
{
	return (struct span){ lines->buffer.at + lines->next, lines->buffer.at + lines->buffer.nr };
}

/* Drops what waits before @place. */
static inline void lines__skip_to(struct lines *lines, const char *place)
{
	lines->next = place - lines->buffer.at;
}

/* Whether the input is known to go on past the end that was read. */
static inline bool lines__stopped(const struct lines *lines)
{
	return lines->stream.interrupted || lines->stream.cut;
}

/* Fails if it is: for a kind of input of which a part is of no use. */
int lines__check_end(struct lines *lines);

/* The end of the next line, after reading more. NULL at the end of the input, or with ->err set. */
const char *lines__find_end(struct lines *lines);

/* The next line without its trailing white space, valid until the next call. See ->err after. */
static inline bool lines__next(struct lines *lines, struct span *line)
{
	struct span waiting = lines__waiting(lines);
	const char *end = memchr(waiting.start, lines->line_break, span__length(waiting));

	if (unlikely(!end) && !(end = lines__find_end(lines)))
		return false;
	*line = span__trim_end((struct span){ lines->buffer.at + lines->next, end });
	lines->next = end + 1 - lines->buffer.at;
	lines->number++;
	return true;
}

/* Notes that line @number, which is @line, is left out because it @flaw: "has no count". */
void lines__reject(struct lines *lines, u64 number, struct span line, const char *flaw);

/* Ends the reading because the latest line @flaw. Returns -EFBIG. */
int lines__refuse(struct lines *lines, const char *flaw);

/* Ends the reading with the input's name and a flaw of it: "is cut short". Returns @err. */
int lines__fail(struct lines *lines, int err, const char *format, ...) PRINTF(3, 4);

/* Fails if the weights of an event have reached 2^64. */
int lines__check_sums(struct lines *lines, const struct profile *profile);

/* Tells @profile what was left out, or fails if that was everything. */
int lines__finish(struct lines *lines, struct profile *profile);

#endif

// SPDX-License-Identifier: GPL-2.0-only
/*
 * The maps that bpftrace prints. A key may have any number of stacks and other values:
 *
 *	@reads[
 *	    vfs_read+5
 *	    ksys_read+99
 *	, bash]: 3
 */
#include "input/readers.h"
#include "input/stacks/printed.h"
#include "profile/rebuild.h"

struct reader {
	struct lines *lines;
	struct profile *profile;
	struct printed_stack stack;
	event_id map; /* of the open entry. Maps count different things, so each is an event. */
	u32 part; /* where the frames of the key's current stack begin */
	ARRAY(bool) has_stacks; /* by map */
};

static bool opens_entry(struct span line)
{
	return span__starts_with(line, "@") && span__has(line, '[');
}

bool bpftrace__matches(const struct lines *lines)
{
	bool has_banner = false;

	for (struct span rest = lines__waiting(lines); !span__is_empty(rest);) {
		struct span line = span__trim(span__take_until(&rest, lines->line_break));

		if (printed_stack__is_folded(line))
			return false;
		/* The last line of the block may be cut anywhere. */
		if (opens_entry(line) && (line.end[-1] == '[' || line.end[-1] == ','))
			return !span__is_empty(rest) || lines->at_end;
		has_banner |= (span__starts_with(line, "Attaching ") ||
			       span__starts_with(line, "Attached ")) &&
			      span__find(line, " probe");
	}
	return has_banner;
}

static int open_entry(struct reader *reader, struct span name)
{
	struct outbuf text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	int map = span__copy(name, &text) ?
			  profile__event(reader->profile, text.data, MEASURE_PERIOD, "samples", 0) :
			  -ENOMEM;

	printed_stack__abandon(&reader->stack);
	reader->stack.first_line = reader->lines->number;
	reader->map = map;
	reader->part = 0;
	return map < 0 ? map : array__resize(&reader->has_stacks, reader->profile->events.nr);
}

static int close_entry(struct reader *reader, struct span value)
{
	bool has_frames = reader->stack.chain.frames.nr;
	u64 count;

	reader->has_stacks.at[reader->map] |= has_frames;
	if (span__to_number(span__trim(value), &count))
		return printed_stack__close(&reader->stack, 0, reader->map, count);
	/* A histogram, say, is no loss unless it is of stacks. */
	if (!reader->has_stacks.at[reader->map])
		reader->stack.first_line = 0;
	printed_stack__abandon(&reader->stack);
	return 0;
}

/* Reads what stands between the stacks of a key: ", bash, " or ", bash]: 3". */
static int read_keys(struct reader *reader, struct span text)
{
	const char *colon = memrchr(text.start, ':', span__length(text));
	bool closes = colon && colon > text.start && colon[-1] == ']';
	int err = 0;

	printed_stack__end_part(&reader->stack, reader->part);
	reader->part = reader->stack.part;
	for (struct span keys = { text.start, closes ? colon - 1 : text.end };
	     !err && !span__is_empty(keys);) {
		struct span key = span__trim(span__take_until(&keys, ','));

		if (!span__is_empty(key))
			err = printed_stack__add_key(&reader->stack, key);
	}
	return err || !closes ? err : close_entry(reader, (struct span){ colon + 1, text.end });
}

static int read_line(struct reader *reader, struct span line)
{
	bool is_keys = *line.start == ',' || *line.start == ']';

	if (opens_entry(line)) {
		struct span name = span__take_until(&line, '[');

		return open_entry(reader, name) ?: read_keys(reader, line);
	}
	if (reader->stack.first_line)
		return is_keys ? read_keys(reader, line) :
				 printed_stack__add_frame(&reader->stack, line);
	/* A script may print anything between its maps. */
	if ((is_keys && span__find(line, "]:")) || printed_stack__is_folded(line))
		lines__reject(reader->lines, reader->lines->number, line,
			      "is outside any entry of a map");
	return 0;
}

/* A script's other maps, of start times for one, are printed when it ends too. */
static int keep_maps_of_stacks(struct reader *reader)
{
	struct profile *profile = reader->profile;
	u32 nr_maps = 0;

	for (u32 i = 0; i < reader->has_stacks.nr; i++)
		nr_maps += reader->has_stacks.at[i];
	array__for_each(total, &profile->totals) {
		if (!reader->has_stacks.at[total->event])
			total->stack = STACK_DROPPED;
		else if (nr_maps == 1)
			total->event = 0;
	}

	bool dropped = nr_maps < profile->events.nr;

	/* One map is like folded text: it may be added to any event, and compared with any. */
	if (nr_maps == 1) {
		profile->events.at[0].name = 0;
		profile->events.nr = 1;
		table__unhash(&profile->events);
	}
	return dropped ? profile__rebuild(profile) : 0;
}

int bpftrace__read(struct lines *lines, struct profile *profile)
{
	struct reader reader = { .lines = lines, .profile = profile };
	struct span line;
	int err = 0;

	printed_stack__init(&reader.stack, lines, profile);
	while (!err && lines__next(lines, &line)) {
		if (!span__is_empty(line))
			err = read_line(&reader, span__trim_start(line));
	}
	printed_stack__abandon(&reader.stack);
	err = err ?: keep_maps_of_stacks(&reader) ?: lines__check_sums(lines, profile);
	printed_stack__exit(&reader.stack);
	array__exit(&reader.has_stacks);
	return err;
}

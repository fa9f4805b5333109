// SPDX-License-Identifier: GPL-2.0-only
/* Folded text: "outer;inner COUNT", or "outer;inner BEFORE AFTER" for a comparison. */
#include "input/count.h"
#include "input/frame_name.h"
#include "input/readers.h"

#define MAX_DECIMALS 9

/* A caller in the previous line. */
struct step {
	u32 end; /* the offset after its ';' */
	stack_id stack;
};

/*
 * A line that ends in two numbers. The first is a count only if every line has
 * one, else part of a name such as "Thread 1", so these wait until that is known.
 */
struct held_line {
	stack_id caller;
	string_id leaf; /* with the first number, in ->names */
	u64 position; /* 0 unless the order is kept */
	u64 nr_lines, weight; /* not in the key */
};

struct reader {
	struct lines *lines;
	struct profile *profile;
	struct string_pool names; /* as written, with their suffixes */
	ARRAY(location_id) locations; /* by name; 0 until it is needed */
	ARRAY(char) previous; /* the callers of the previous line */
	ARRAY(struct step) steps;
	TABLE(struct held_line) held;
	bool one_count; /* some line has only one */
	u64 nr_lines, sum;
	int decimals, most_decimals;
};

static int add_frame(struct reader *reader, stack_id caller, struct span name)
{
	int id = string_pool__add_bytes(&reader->names, name.start, span__length(name));

	if (id < 0 ||
	    ((u32)id >= reader->locations.nr && array__resize(&reader->locations, id + 1)))
		return -ENOMEM;
	if (unlikely(!reader->locations.at[id])) {
		int location = frame_name__folded_location(reader->profile, name);

		if (location < 0)
			return location;
		reader->locations.at[id] = location;
	}
	return profile__stack(reader->profile, caller, reader->locations.at[id]);
}

static size_t common_prefix(const char *a, const char *b, size_t size)
{
	size_t same = 0;

	while (same + 8 <= size && !memcmp(a + same, b + same, 8))
		same += 8;
	while (same < size && a[same] == b[same])
		same++;
	return same;
}

/*
 * Takes all but the last frame off *@frames, and returns their stack. Folded text
 * is mostly sorted, so most of them need no look-up: the previous line had them.
 */
static int add_callers(struct reader *reader, struct span *frames)
{
	const char *start = frames->start, *separator;
	size_t length = span__length(*frames);
	size_t same = common_prefix(start, reader->previous.at,
				    length < reader->previous.nr ? length : reader->previous.nr);
	struct step step = {};

	while (reader->steps.nr && reader->steps.at[reader->steps.nr - 1].end > same)
		reader->steps.nr--;
	if (reader->steps.nr)
		step = reader->steps.at[reader->steps.nr - 1];

	u32 kept = step.end;

	while ((separator = memchr(start + step.end, ';', length - step.end))) {
		int stack =
			add_frame(reader, step.stack, (struct span){ start + step.end, separator });

		step = (struct step){ separator + 1 - start, stack };
		if (stack < 0 || array__push(&reader->steps, step) < 0)
			return -ENOMEM;
		if (reader->steps.nr >= INPUT_MAX_DEPTH)
			return lines__refuse(reader->lines, TOO_DEEP);
	}
	reader->previous.nr = kept;
	if (array__reserve(&reader->previous, step.end - kept + 1))
		return -ENOMEM;
	memcpy(reader->previous.at + kept, start + kept, step.end - kept);
	reader->previous.nr = step.end;
	frames->start += step.end;
	return (int)step.stack;
}

/* Changes the unit of all weights so far, which the caller knows to fit. */
static void set_decimals(struct reader *reader, int decimals)
{
	int exponent = -reader->decimals;

	array__for_each(total, &reader->profile->totals)
		count__scale((struct count){ total->weight, exponent }, decimals, &total->weight);
	array__for_each(entry, &reader->profile->timeline.entries)
		count__scale((struct count){ entry->weight, exponent }, decimals, &entry->weight);
	array__for_each(line, &reader->held)
		count__scale((struct count){ line->weight, exponent }, decimals, &line->weight);
	count__scale((struct count){ reader->sum, exponent }, decimals, &reader->sum);
	reader->decimals = decimals;
}

/* Weighs @times * @count, with as many decimals as the counts need and their sum has room for. */
static int weigh(struct reader *reader, struct count count, u64 times, u64 *weight)
{
	int decimals = -count.exponent > reader->decimals ? -count.exponent : reader->decimals;

	if (decimals > reader->most_decimals)
		decimals = reader->most_decimals;
	for (u64 sum; decimals >= 0; reader->most_decimals = --decimals) {
		if (count__scale((struct count){ reader->sum, -reader->decimals }, decimals,
				 &sum) &&
		    count__scale(count, decimals, weight) &&
		    !__builtin_mul_overflow(*weight, times, weight) &&
		    !__builtin_add_overflow(sum, *weight, &sum)) {
			if (decimals != reader->decimals)
				set_decimals(reader, decimals);
			reader->sum = sum;
			return 0;
		}
	}
	return lines__refuse(reader->lines, "brings the sum of the counts past the limit of 2^64");
}

static int add_weight(struct reader *reader, stack_id caller, struct span leaf, labels_id labels,
		      u64 weight)
{
	struct profile *profile = reader->profile;
	int stack = span__is_empty(leaf) ? (int)caller : add_frame(reader, caller, leaf);

	if (stack < 0)
		return stack;

	int total = profile__add(
		profile, (struct total){ .stack = stack, .labels = labels, .weight = weight });

	if (total < 0 || labels)
		return total < 0 ? total : 0;
	return timeline__add(profile, (struct timeline_entry){ .time = profile->timeline.entries.nr,
							       .weight = weight,
							       .total = total,
							       .cpu = -1 });
}

static struct span leaf_of(const struct reader *reader, const struct held_line *line)
{
	const struct pooled_string *leaf = &reader->names.at[line->leaf];

	return (struct span){ leaf->text, leaf->text + leaf->length };
}

static int settle_as_names(struct reader *reader)
{
	reader->one_count = true;
	array__for_each(line, &reader->held) {
		int err = add_weight(reader, line->caller, leaf_of(reader, line), 0, line->weight);

		if (err)
			return err;
	}
	table__exit(&reader->held);
	return 0;
}

static int settle_as_counts(struct reader *reader)
{
	struct profile *profile = reader->profile;
	int before = profile__labels(profile, 0, LABEL_SIDE, SIDE_BEFORE);
	int after = profile__labels(profile, 0, LABEL_SIDE, SIDE_AFTER);

	if (before < 0 || after < 0 ||
	    profile__notice(profile, "two-counts", 0, 0,
			    "every line ends in two counts, so they are read as before and after",
			    "If the first is part of a name, join it to the name") < 0)
		return -ENOMEM;
	array__for_each(line, &reader->held) {
		struct span leaf = leaf_of(reader, line);
		struct count count;
		u64 weight = 0;

		count__parse(span__take_last(&leaf), &count);

		int err = weigh(reader, count, line->nr_lines, &weight);

		if (!err)
			err = add_weight(reader, line->caller, leaf, before, weight);
		if (!err)
			err = add_weight(reader, line->caller, leaf, after, line->weight);
		if (err)
			return err;
	}
	return 0;
}

static int hold_back(struct reader *reader, stack_id caller, struct span leaf, u64 weight)
{
	int name = string_pool__add_bytes(&reader->names, leaf.start, span__length(leaf));
	struct held_line key = { .caller = caller, .leaf = name };

	if (reader->lines->input->keep_order)
		key.position = reader->nr_lines;

	int id = name < 0 ?
			 name :
			 table__intern(&reader->held, &key, offsetof(struct held_line, nr_lines));

	if (id < 0)
		return id;
	reader->held.at[id].nr_lines++;
	reader->held.at[id].weight += weight;
	return 0;
}

static bool ends_in_count(struct span leaf)
{
	struct count unused;
	struct span word = span__take_last(&leaf);

	return word.start != leaf.start && count__parse(word, &unused);
}

/* "# pid 12" is a comment, though it ends in a number. "#1;main 12" is a thread's stack. */
static bool is_comment(struct span line)
{
	line = span__trim_start(line);
	return span__length(line) > 1 && *line.start == '#' && is_blank(line.start[1]);
}

/* A name may hold a NUL, but a run of them is a hole in the file. */
static bool is_binary(struct span line)
{
	return span__has(line, '\0') &&
	       (!*line.start || memmem(line.start, span__length(line), "\0", 2));
}

static int read_line(struct reader *reader, struct span line)
{
	struct span frames = line, word = span__take_last(&frames);
	struct count count;
	u64 weight = 0;

	if (is_comment(line))
		return 0;
	if (word.start == line.start || !count__parse(word, &count) || is_binary(line)) {
		line = span__trim_start(line);
		if (!span__is_empty(line) && *line.start != '#')
			lines__reject(
				reader->lines, reader->lines->number, line,
				is_binary(line) ?
					"is not text" :
					"does not end in a space and a count such as 40 or 0.5");
		return 0;
	}
	/* Files that were joined by cat keep their byte order marks. */
	if (unlikely(span__starts_with(frames, BYTE_ORDER_MARK)))
		frames.start += strlen(BYTE_ORDER_MARK);
	frames = span__trim_start(frames);
	reader->nr_lines++;

	int caller = add_callers(reader, &frames);
	int err = caller < 0 ? caller : weigh(reader, count, 1, &weight);

	if (!err && !reader->one_count) {
		if (ends_in_count(frames))
			return hold_back(reader, caller, frames, weight);
		err = settle_as_names(reader);
	}
	return err ?: add_weight(reader, caller, frames, 0, weight);
}

/* Folded text has one number a line, so the count of samples is the weight, rounded. */
static int finish(struct reader *reader)
{
	struct profile *profile = reader->profile;
	struct count count = { .exponent = -reader->decimals };
	u64 rounded;

	array__for_each(total, &profile->totals) {
		count.digits = total->weight;
		count__scale(count, 0, &total->count);
	}
	array__for_each(entry, &profile->timeline.entries) {
		count.digits = entry->weight;
		count__scale(count, 0, &rounded);
		entry->count = rounded < UINT32_MAX ? rounded : UINT32_MAX;
	}
	return profile__event(profile, "", MEASURE_PERIOD, "samples", reader->decimals) < 0 ?
		       -ENOMEM :
		       0;
}

int folded_text__read(struct lines *lines, struct profile *profile)
{
	struct reader reader = { .lines = lines,
				 .profile = profile,
				 .most_decimals = MAX_DECIMALS };
	struct span line;
	int err = 0;

	/* Lines have no times to be pooled by, so the timeline keeps every one. */
	profile->timeline.untimed = lines->input->keep_order;
	profile->timeline.budget = lines->input->keep_order ? INT32_MAX : 0;
	while (!err && lines__next(lines, &line))
		err = read_line(&reader, line);
	if (!err && !reader.one_count)
		err = reader.nr_lines > 1 ? settle_as_counts(&reader) : settle_as_names(&reader);
	if (!err)
		err = finish(&reader);
	string_pool__exit(&reader.names);
	array__exit(&reader.locations);
	array__exit(&reader.previous);
	array__exit(&reader.steps);
	table__exit(&reader.held);
	return err;
}

// SPDX-License-Identifier: GPL-2.0-only
#include "input/pprof/types.h"

#define MAX_TYPES 4096
#define COUNTER_SUFFIX "_samples"

static int read_type(pprof_types *types, struct pprof_tables *tables, struct byte_cursor message)
{
	struct protobuf_numbers numbers;
	bool whole = protobuf__numbers(message, &numbers);
	struct pprof_type type = {
		.name = pprof_tables__word(tables, numbers.of[TYPE_NAME]),
		.unit = pprof_tables__word(tables, numbers.of[TYPE_UNIT]),
	};

	if (!whole || !type.name || !type.unit)
		return -EBADMSG;
	if (types->nr == MAX_TYPES)
		return lines__fail(tables->lines, -EFBIG,
				   "has more than the limit of 4,096 sample types");
	/* We write thousandths of a count as "1e_3_count", and wrote them as "1e-3_count". */
	if ((!strncmp(type.unit, "1e_", 3) || !strncmp(type.unit, "1e-", 3)) &&
	    is_digit(type.unit[3]) && type.unit[4] == '_') {
		type.decimals = type.unit[3] - '0';
		type.unit += strlen("1e-3_");
	}
	type.event_name = type.name;
	type.measure = MEASURE_PERIOD;
	return array__push(types, type) < 0 ? -ENOMEM : 0;
}

/* See EVENT_COMMENT. */
static int read_comment(pprof_types *types, struct profile *profile, struct span text)
{
	u64 index;

	if (!span__take_prefix(&text, EVENT_COMMENT) ||
	    !span__to_number(span__take_first(&text), &index) || index >= types->nr)
		return 0;

	struct span word = span__take_first(&text);
	int measure = string_pool__add_bytes(&profile->strings, word.start, span__length(word));

	if (measure < 0)
		return measure;
	types->at[index].measure = profile__text(profile, measure);
	types->at[index].event_name = span__trim_start(text).start;
	return 0;
}

static bool is_count(const struct pprof_type *type)
{
	return !strcmp(type->unit, "count");
}

/* Whether @counter is "cycles_samples", as we write it, to "cycles" or "cycles_latency". */
static bool is_named_for(const struct pprof_type *counter, const struct pprof_type *type)
{
	struct span name = span__of(counter->name);
	size_t length = span__length(name) - strlen(COUNTER_SUFFIX);

	return counter != type && span__ends_with(name, COUNTER_SUFFIX) &&
	       !strncmp(type->name, counter->name, length) && strchr("_", type->name[length]);
}

/* Go's have theirs before them: "samples" and "cpu", "alloc_objects" and "alloc_space". */
static int find_counter(pprof_types *types, int index)
{
	int found = -1;

	for (int i = 0; i < (int)types->nr; i++) {
		struct pprof_type *other = &types->at[i];

		if (!is_count(other))
			continue;
		if (is_named_for(other, &types->at[index])) {
			other->event = -1;
			return i;
		}
		if (!strcmp(other->name, "samples") ||
		    (i <= index && (found < 0 || strcmp(types->at[found].name, "samples") != 0)))
			found = i;
	}
	return found;
}

static int add_event(pprof_types *types, int index, struct profile *profile)
{
	struct pprof_type *type = &types->at[index];
	const char *unit = !is_count(type)	  ? type->unit :
			   type->counter == index ? "samples" :
						    "events";
	/* Like folded text, a file with nothing but "samples" does not say of what. */
	bool nameless = types->nr == 1 && is_count(type) && !strcmp(type->name, "samples");
	u32 nr = profile->events.nr;

	type->event = profile__event(profile, nameless ? "" : type->event_name, type->measure, unit,
				     type->decimals);
	if (type->event < 0)
		return -ENOMEM;
	/* Of two equal types, pprof shows the first. */
	if (profile->events.nr == nr)
		type->event = -1;
	return 0;
}

int pprof_types__read(pprof_types *types, struct pprof_tables *tables)
{
	const char *wanted = pprof_tables__word(tables, tables->header.of[DEFAULT_SAMPLE_TYPE]);
	struct byte_cursor file = tables->file;
	int err = 0;

	for (struct protobuf_field field; !err && protobuf__find(&file, SAMPLE_TYPE, &field);)
		err = read_type(types, tables, field.bytes);
	array__for_each(comment, &tables->comments)
		err = err   ?:
			      read_comment(types, tables->profile,
					   span__of(profile__text(tables->profile, *comment)));
	if (err || !wanted || !types->nr)
		return err ?: -EBADMSG;

	int nr = (int)types->nr, first = nr - 1;

	for (int i = nr - 1; i >= 0; i--) {
		types->at[i].counter = find_counter(types, i);
		if (*wanted && !strcmp(types->at[i].name, wanted))
			first = i;
	}
	err = add_event(types, first, tables->profile);
	for (int i = 0; !err && i < nr; i++) {
		if (i != first && types->at[i].event >= 0)
			err = add_event(types, i, tables->profile);
	}
	return err;
}

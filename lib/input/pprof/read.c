// SPDX-License-Identifier: GPL-2.0-only
/* pprof's profile.proto, and its samples. */
#include <inttypes.h>
#include <stdio.h>

#include "input/call_chain.h"
#include "input/count.h"
#include "input/memo.h"
#include "input/pprof/facts.h"
#include "input/pprof/types.h"
#include "input/readers.h"

#define MAX_LABELS 60 /* of a sample; an SVG has room for a few more of ours */
#define FIELDS_TO_JUDGE_BY 3

/* What the labels of a sample come to. */
struct label_set {
	thread_id thread;
	labels_id labels;
};

struct reader {
	struct lines *lines;
	struct profile *profile;
	struct pprof_tables tables;
	pprof_types types;
	struct memo label_memo; /* from encoded labels to ->label_sets */
	ARRAY(struct label_set) label_sets;

	/* Of the current sample. */
	struct call_chain chain;
	ARRAY(u64) values;
};

static void reader__exit(struct reader *reader)
{
	pprof_tables__exit(&reader->tables);
	array__exit(&reader->types);
	memo__exit(&reader->label_memo);
	array__exit(&reader->label_sets);
	call_chain__exit(&reader->chain);
	array__exit(&reader->values);
}

/* Labels are chosen as a tracepoint's fields are. The keys that we write stay as they are. */
static int add_label(struct profile *profile, labels_id rest, const char *key, int value)
{
	struct outbuf name CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	bool is_ours = !strcmp(key, LABEL_CPU) || !strcmp(key, LABEL_FILE) ||
		       span__starts_with(span__of(key), LABEL_FIELD);

	outbuf__printf(&name, "%s%s", is_ours ? "" : LABEL_FIELD, key);

	int id = outbuf__string(&name) ? profile__string(profile, name.data) : -ENOMEM;
	struct labels labels = { rest, id, value };

	return id < 0 || value < 0 ? -ENOMEM :
				     table__intern(&profile->labels, &labels, sizeof(labels));
}

static int read_label(struct reader *reader, struct byte_cursor message, struct thread *thread,
		      labels_id rest)
{
	struct protobuf_numbers label;
	bool whole = protobuf__numbers(message, &label);
	const char *key = pprof_tables__word(&reader->tables, label.of[LABEL_KEY]);
	int value = pprof_tables__string(&reader->tables, label.of[LABEL_TEXT]);
	u64 number = label.of[LABEL_NUMBER];
	char digits[24];

	if (!whole || !key || value < 0)
		return -EBADMSG;
	if (value && !strcmp(key, "comm")) {
		thread->name = value;
	} else if (!value && number <= INT32_MAX && !strcmp(key, "pid")) {
		thread->pid = (s32)number;
	} else if (!value && number <= INT32_MAX && !strcmp(key, "tid")) {
		thread->tid = (s32)number;
	} else {
		snprintf(digits, sizeof(digits), "%" PRId64, (s64)number);
		return add_label(reader->profile, rest, key,
				 value ?: profile__string(reader->profile, digits));
	}
	return (int)rest;
}

static int read_labels(struct reader *reader, struct byte_cursor message)
{
	struct profile *profile = reader->profile;
	struct thread thread = { .pid = -1, .tid = -1 };
	int labels = 0, nr = 0, id = 0;

	for (struct protobuf_field field; protobuf__find(&message, SAMPLE_LABEL, &field);) {
		if (++nr > MAX_LABELS)
			return lines__fail(reader->lines, -EFBIG,
					   "has a sample with more than the limit of 60 labels");
		labels = read_label(reader, field.bytes, &thread, labels);
		if (labels < 0)
			return labels;
	}
	if (thread.name || thread.pid > 0 || thread.tid > 0)
		id = table__intern(&profile->threads, &thread, sizeof(thread));
	return id < 0 ? id : array__push(&reader->label_sets, (struct label_set){ id, labels });
}

static int read_locations(struct reader *reader, struct byte_cursor ids)
{
	pprof_table *locations = &reader->tables.locations;

	while (protobuf__has_more(&ids)) {
		int index = pprof_table__find(locations, protobuf__varint(&ids));

		if (index < 0)
			return index;
		if (reader->chain.frames.nr == INPUT_MAX_DEPTH)
			return lines__fail(reader->lines, -EFBIG, TOO_DEEP);
		if (array__push(&reader->chain.frames, locations->at[index].ours) < 0)
			return -ENOMEM;
	}
	return ids.failed ? -EBADMSG : 0;
}

static int read_values(struct reader *reader, struct byte_cursor values)
{
	while (protobuf__has_more(&values) && reader->values.nr <= reader->types.nr) {
		u64 value = protobuf__varint(&values);

		if ((s64)value < 0)
			return lines__fail(
				reader->lines, -EINVAL,
				"has negative values, as a difference of two profiles does: give the two to --diff");
		if (array__push(&reader->values, value) < 0)
			return -ENOMEM;
	}
	return values.failed ? -EBADMSG : 0;
}

static int add_totals(struct reader *reader, struct label_set set)
{
	int stack = call_chain__stack(&reader->chain, reader->profile, 0);

	for (u32 i = 0; stack >= 0 && i < reader->types.nr; i++) {
		const struct pprof_type *type = &reader->types.at[i];
		struct total total = { stack,	   set.thread, type->event,
				       set.labels, 1,	       reader->values.at[i] };

		if (type->event < 0 || !total.weight)
			continue;
		if (type->counter >= 0)
			count__scale(
				(struct count){ reader->values.at[type->counter],
						-(int)reader->types.at[type->counter].decimals },
				0, &total.count);
		if (profile__add(reader->profile, total) < 0)
			return -ENOMEM;
	}
	return stack < 0 ? stack : 0;
}

static int read_sample(struct reader *reader, struct byte_cursor message)
{
	struct byte_cursor labels = {};
	struct protobuf_field field;
	int err = 0;

	reader->chain.frames.nr = reader->values.nr = 0;
	for (const u8 *start = message.at; !err && protobuf__next(&message, &field);
	     start = message.at) {
		if (field.number == SAMPLE_LOCATIONS)
			err = read_locations(reader, field.bytes);
		else if (field.number == SAMPLE_VALUES)
			err = read_values(reader, field.bytes);
		else if (field.number == SAMPLE_LABEL)
			labels = (struct byte_cursor){ labels.at ?: start, message.at, false };
	}
	if (err || message.failed || reader->values.nr != reader->types.nr)
		return err ?: -EBADMSG;

	int *set = memo__find(&reader->label_memo,
			      (struct span){ (const char *)labels.at, (const char *)labels.end });

	if (!set)
		return -ENOMEM;
	if (*set == MEMO_UNSEEN)
		*set = read_labels(reader, labels);
	return *set < 0 ? *set : add_totals(reader, reader->label_sets.at[*set]);
}

static int read_profile(struct reader *reader)
{
	int err = pprof_tables__init(&reader->tables, reader->lines, reader->profile) ?:
			  pprof_types__read(&reader->types, &reader->tables);
	struct byte_cursor file = reader->tables.file;

	for (struct protobuf_field field; !err && protobuf__find(&file, SAMPLE, &field);)
		err = read_sample(reader, field.bytes);
	return err ?: pprof_facts__add(&reader->tables);
}

int pprof__read(struct lines *lines, struct profile *profile)
{
	struct reader reader CLEANUP(reader__exit) = { .lines = lines, .profile = profile };
	int err = lines__read_all(lines)	?:
			  read_profile(&reader) ?:
						  lines__check_sums(lines, profile);

	return err == -EBADMSG ? lines__fail(lines, -EINVAL,
					     "is a pprof profile that is damaged or cut short") :
				 err;
}

/* The format has no magic. Its first fields must be its own, and hold what no text does. */
bool pprof__matches(const struct lines *lines)
{
	struct span start = lines__waiting(lines);
	struct byte_cursor file = { (const u8 *)start.start, (const u8 *)start.end, false };
	struct protobuf_numbers unused;
	struct protobuf_field field;

	for (int i = 0; i < FIELDS_TO_JUDGE_BY; i++) {
		if (!protobuf__next(&file, &field) || field.number > DEFAULT_SAMPLE_TYPE + 1)
			return false;

		bool is_message = field.number < STRING || field.number == PERIOD_TYPE;

		if (field.number != COMMENT &&
		    field.type != (is_message || field.number == STRING ? WIRE_BYTES : WIRE_VARINT))
			return false;
		if (is_message && !protobuf__numbers(field.bytes, &unused))
			return false;
	}
	for (const char *at = start.start; at < start.end && at < (const char *)file.at + 256;
	     at++) {
		if ((u8)*at < '\t')
			return true;
	}
	return false;
}

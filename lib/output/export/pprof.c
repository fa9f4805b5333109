// SPDX-License-Identifier: GPL-2.0-only
/*
 * pprof's profile.proto. Fields may come in any order, so the tables follow the samples.
 * Parca demands that the ids of each table run 1, 2, 3 in the order of the file.
 */
#include "base/text.h"
#include "output/export/export.h"
#include "output/export/gzip.h"
#include "output/export/pprof_mappings.h"
#include "output/export/protobuf.h"
#include "output/notice.h"
#include "profile/naming.h"
#include "profile/pprof_fields.h"

struct pprof_function {
	string_id name, file; /* of the naming; of the profile */
};

struct pprof {
	const struct profile *profile;
	struct metrics metrics;
	struct naming naming;
	struct string_pool strings;
	TABLE(struct pprof_function) functions;
	ARRAY(location_id) locations; /* those that samples use, in the order of pprof's ids */
	ARRAY(u32) location_ids; /* pprof's, by location; 0 if not used */
	struct pprof_mappings mappings;
	struct gzip gzip;
	struct outbuf message, part, text;
	struct amount shown;
	int err; /* of the strings */

	/* The encoded labels of the latest sample. */
	struct outbuf labels;
	const struct total *labelled;
};

static void pprof__exit(struct pprof *writer)
{
	metrics__exit(&writer->metrics);
	naming__exit(&writer->naming);
	string_pool__exit(&writer->strings);
	table__exit(&writer->functions);
	array__exit(&writer->locations);
	array__exit(&writer->location_ids);
	pprof_mappings__exit(&writer->mappings);
	gzip__exit(&writer->gzip);
	outbuf__exit(&writer->message);
	outbuf__exit(&writer->part);
	outbuf__exit(&writer->text);
	outbuf__exit(&writer->labels);
}

static void put_string(struct pprof *writer, struct outbuf *out, u32 field, const char *text)
{
	int id = text ? string_pool__add(&writer->strings, text) : -ENOMEM;

	if (id < 0)
		writer->err = id;
	else
		protobuf__number(out, field, id);
}

/* What has been written to ->text. */
static const char *take_text(struct pprof *writer)
{
	const char *text = outbuf__string(&writer->text);

	writer->text.length = 0;
	return text;
}

/* The same for a type or unit: stores split their queries at ':', and Pyroscope refuses '-'. */
static const char *take_word(struct pprof *writer)
{
	export__make_word(&writer->text);
	return take_text(writer);
}

static int end_message(struct pprof *writer, u32 field)
{
	protobuf__nest(&writer->gzip.plain, field, &writer->message);
	return writer->err ?: gzip__drain(&writer->gzip);
}

static void put_label(struct pprof *writer, const char *key, const char *value)
{
	if (*value) {
		put_string(writer, &writer->part, LABEL_KEY, key);
		put_string(writer, &writer->part, LABEL_TEXT, value);
		protobuf__nest(&writer->labels, SAMPLE_LABEL, &writer->part);
	}
}

/* A number, as -tagfocus=tid=7 expects. Without a unit, a zero would be dropped. */
static void put_id_label(struct pprof *writer, const char *key, s32 id)
{
	if (id >= 0) {
		put_string(writer, &writer->part, LABEL_KEY, key);
		protobuf__number(&writer->part, LABEL_NUMBER, id);
		put_string(writer, &writer->part, LABEL_UNIT, "id");
		protobuf__nest(&writer->labels, SAMPLE_LABEL, &writer->part);
	}
}

static void encode_labels(struct pprof *writer, const struct total *total)
{
	const struct profile *profile = writer->profile;
	const struct thread *thread = &profile->threads.at[total->thread];

	if (writer->labelled && writer->labelled->thread == total->thread &&
	    writer->labelled->labels == total->labels)
		return;
	writer->labelled = total;
	writer->labels.length = 0;
	if (total->thread) {
		put_label(writer, "comm", profile__text(profile, thread->name));
		put_id_label(writer, "pid", thread->pid);
		put_id_label(writer, "tid", thread->tid);
	}
	for (labels_id at = total->labels; at; at = profile->labels.at[at].rest)
		put_label(writer, profile__text(profile, profile->labels.at[at].key),
			  profile__text(profile, profile->labels.at[at].value));
}

/* Returns pprof's id for @location, 0 if the view shows none of its frames, or -ENOMEM. */
static int use_location(struct pprof *writer, location_id location)
{
	u32 *id = &writer->location_ids.at[location];

	if (*id)
		return (int)*id;

	int list = naming__location(&writer->naming, location);

	if (list < 0)
		return list;
	if (writer->naming.lists.at[list].name == NAMING_END)
		return 0;
	if (array__push(&writer->locations, location) < 0)
		return -ENOMEM;
	*id = writer->locations.nr;
	return (int)*id;
}

static int put_sample(struct pprof *writer, const struct total *total)
{
	const struct stack *stacks = writer->profile->stacks.at;
	struct amount amount = { total->count, total->weight };

	for (stack_id at = total->stack; at; at = stacks[at].parent) {
		int id = use_location(writer, stacks[at].location);

		if (id < 0)
			return id;
		if (id)
			outbuf__varint(&writer->part, id);
	}
	protobuf__nest(&writer->message, SAMPLE_LOCATIONS, &writer->part);
	array__for_each(metric, &writer->metrics) {
		u64 value = metric->event == total->event ? metric__value(metric, amount) : 0;

		outbuf__varint(&writer->part, value > INT64_MAX ? INT64_MAX : value);
	}
	protobuf__nest(&writer->message, SAMPLE_VALUES, &writer->part);
	encode_labels(writer, total);
	outbuf__write(&writer->message, writer->labels.data, writer->labels.length);
	if (total->event == writer->metrics.at->event)
		amount__add(&writer->shown, amount);
	return writer->labels.error ?: end_message(writer, SAMPLE);
}

static int put_samples(struct pprof *writer)
{
	const struct profile *profile = writer->profile;
	int err = array__resize(&writer->location_ids, profile->locations.nr);

	array__for_each(total, &profile->totals) {
		if (!err && writer->metrics.has_event[total->event] &&
		    profile__side(profile, total->labels) == AFTER)
			err = put_sample(writer, total);
	}
	return err;
}

static int put_location(struct pprof *writer, location_id id)
{
	const struct profile *profile = writer->profile;
	const struct location *location = &profile->locations.at[id];
	const struct image *image = &profile->images.at[location->image];
	const struct named_frame *frames = writer->naming.lists.at;
	u32 first = writer->naming.location_lists[id], end = first;

	protobuf__number(&writer->message, LOCATION_ID, writer->location_ids.at[id]);
	protobuf__number(&writer->message, LOCATION_ADDRESS, location->offset + image->bias);
	protobuf__number(&writer->message, LOCATION_MAPPING, writer->mappings.ids[location->image]);
	while (frames[end].name != NAMING_END)
		end++;
	while (end-- > first) {
		const struct frame *frame = &profile->frames.at[frames[end].frame];
		struct pprof_function key = { frames[end].name, frame->file };
		int function = table__intern(&writer->functions, &key, sizeof(key));

		if (function < 0)
			return function;
		protobuf__number(&writer->part, LINE_FUNCTION, function + 1);
		protobuf__number(&writer->part, LINE_NUMBER, frame->line);
		protobuf__nest(&writer->message, LOCATION_LINE, &writer->part);
	}
	return end_message(writer, LOCATION);
}

/* With no system name, pprof leaves the name whole. */
static int put_function(struct pprof *writer, u32 index)
{
	const struct pprof_function *function = &writer->functions.at[index];

	protobuf__number(&writer->message, FUNCTION_ID, index + 1);
	put_string(writer, &writer->message, FUNCTION_NAME,
		   naming__text(&writer->naming, function->name));
	put_string(writer, &writer->message, FUNCTION_FILE,
		   profile__text(writer->profile, function->file));
	return end_message(writer, FUNCTION);
}

static int put_mapping(struct pprof *writer, u32 index)
{
	const struct pprof_mapping *mapping = &writer->mappings.at[index];
	const struct image *image = &writer->profile->images.at[mapping->image];
	struct outbuf *out = &writer->message;

	protobuf__number(out, MAPPING_ID, index + 1);
	protobuf__number(out, MAPPING_START, mapping->from + image->bias);
	protobuf__number(out, MAPPING_LIMIT, mapping->to + image->bias);
	protobuf__number(out, MAPPING_OFFSET, mapping->from);
	put_string(writer, out, MAPPING_FILE, profile__text(writer->profile, image->path));
	put_string(writer, out, MAPPING_BUILD_ID, profile__text(writer->profile, image->build_id));
	/* Or pprof would symbolize it again, and undo --rename. */
	for (u32 field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINES; field++)
		protobuf__number(out, field, true);
	return end_message(writer, MAPPING);
}

static int put_tables(struct pprof *writer)
{
	int err = pprof_mappings__init(&writer->mappings, writer->profile, writer->locations.at,
				       writer->locations.nr);

	for (u32 i = 0; !err && i < writer->mappings.nr; i++)
		err = put_mapping(writer, i);
	for (u32 i = 0; !err && i < writer->locations.nr; i++)
		err = put_location(writer, writer->locations.at[i]);
	for (u32 i = 0; !err && i < writer->functions.nr; i++)
		err = put_function(writer, i);
	return err;
}

static void put_type(struct pprof *writer, u32 field, const struct metric *metric)
{
	bool is_number = metric__is_in(metric, "samples") || metric__is_in(metric, "events");

	metric__put_name(metric, &writer->metrics, writer->profile, &writer->text);
	put_string(writer, &writer->message, TYPE_NAME, take_word(writer));
	if (metric->decimals)
		outbuf__printf(&writer->text, "1e-%u_", metric->decimals);
	outbuf__puts(&writer->text, is_number ? "count" : metric->unit);
	put_string(writer, &writer->message, TYPE_UNIT, take_word(writer));
	protobuf__nest(&writer->gzip.plain, field, &writer->message);
}

static void put_event_comment(struct pprof *writer, const struct metric *metric)
{
	const struct profile *profile = writer->profile;

	if (metric->is_count || !*metric->event_name)
		return;
	outbuf__printf(&writer->text, EVENT_COMMENT "%td %s %s", metric - writer->metrics.at,
		       profile__text(profile, profile->events.at[metric->event].measure),
		       metric->event_name);
	put_string(writer, &writer->gzip.plain, COMMENT, take_text(writer));
}

static void put_header(struct pprof *writer)
{
	const struct profile *profile = writer->profile;
	const struct metric *shown = writer->metrics.at;
	struct metric period = metric__of(profile, shown->event, false);
	struct outbuf *out = &writer->gzip.plain;

	array__for_each(metric, &writer->metrics) {
		put_type(writer, SAMPLE_TYPE, metric);
		put_event_comment(writer, metric);
	}
	metric__put_name(shown, &writer->metrics, profile, &writer->text);
	put_string(writer, out, DEFAULT_SAMPLE_TYPE, take_word(writer));
	put_type(writer, PERIOD_TYPE, &period);
	protobuf__number(out, PERIOD, writer->shown.weight / (writer->shown.count ?: 1));
	protobuf__number(out, TIME, export__fact(profile, FACT_DATE));
	protobuf__number(out, DURATION, export__fact(profile, FACT_DURATION));
	array__for_each(fact, &profile->facts) {
		const char *key = profile__text(profile, fact->key);

		if (!strcmp(key, FACT_DATE) || !strcmp(key, FACT_DURATION))
			continue;
		outbuf__printf(&writer->text, "%s: %s", key, profile__text(profile, fact->value));
		put_string(writer, out, COMMENT, take_text(writer));
	}
	array__for_each(notice, &profile->notices) {
		notice__put(notice, profile, &writer->text);
		put_string(writer, out, COMMENT, take_text(writer));
	}
}

/* Most readers refuse a string that is not UTF-8. */
static int put_strings(struct pprof *writer)
{
	int err = 0;

	for (string_id id = 0; !err && id < writer->strings.nr; id++) {
		for (const char *text = string_pool__text(&writer->strings, id); *text;)
			text__put(&writer->message, text__next(&text));
		err = end_message(writer, STRING);
	}
	return err;
}

int pprof__write(const struct output_job *job, struct outbuf *out, struct error *error)
{
	const struct outbuf memory = { .fd = OUTBUF_MEMORY };
	const struct profile *profile = job->profile;
	struct pprof writer CLEANUP(pprof__exit) = { .profile = profile,
						     .message = memory,
						     .part = memory,
						     .text = memory,
						     .labels = memory };
	int err = export__all_metrics(job, &writer.metrics, error)	      ?:
			  naming__init(&writer.naming, profile, job->view, 0) ?:
			  gzip__init(&writer.gzip, out)			      ?:
			  string_pool__add(&writer.strings, "");

	err = err ?: put_samples(&writer) ?: put_tables(&writer);
	if (err)
		return err;
	put_header(&writer);
	return put_strings(&writer) ?: gzip__finish(&writer.gzip);
}

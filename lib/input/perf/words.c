// SPDX-License-Identifier: GPL-2.0-only
#include "input/perf/words.h"

#include "input/perf_names.h"
#include "profile/spelling.h"

static int add_location(struct profile *profile, int frame, u64 address)
{
	if (frame < 0)
		return frame;

	image_id image = profile->functions.at[profile->frames.at[frame].function].image;

	return profile__location(profile, (struct location){ address, image, frame, 0 });
}

static int parse_location(struct profile *profile, struct span line)
{
	struct outbuf path_text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct outbuf symbol_text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct perf_frame frame;

	if (!perf_frame__parse(&frame, line))
		return -EINVAL;
	if (span__is(frame.symbol, COOKIE_MARK))
		return -EINPROGRESS;

	const char *path = span__copy(frame.path, &path_text);
	const char *symbol = span__copy(frame.symbol, &symbol_text);

	if (!path || !symbol)
		return -ENOMEM;

	/* With no file printed, the address alone tells a kernel function. */
	enum image_kind kind =
		perf_names__image_kind(*path || !*symbol ? path : "?", frame.address);
	int image = profile__image(profile, path, "", kind, 0);

	if (image < 0)
		return image;
	if (*symbol)
		return add_location(profile,
				    spelling__frames(profile, symbol, image, frame.inlined), 0);

	/* Only --addrs has a use for an address, and only where there is no symbol. */
	int function = profile__unnamed_function(profile, image);
	struct frame unnamed = { .function = function, .inlined = frame.inlined };

	return function < 0 ?
		       function :
		       add_location(profile, profile__frame(profile, unnamed), frame.address);
}

int perf_words__location(struct perf_words *words, struct span line)
{
	int *id = memo__find(&words->frames, line);

	if (id && unlikely(*id == MEMO_UNSEEN))
		*id = parse_location(words->profile, line);
	return id ? *id : -ENOMEM;
}

int perf_words__with_source(struct perf_words *words, location_id id, struct span line)
{
	struct profile *profile = words->profile;
	struct location location = profile->locations.at[id];
	struct frame frame = profile->frames.at[location.frame];
	u64 number;

	line = span__trim_start(line);
	if (span__ends_with(line, INLINED_MARK)) {
		frame.inlined = true;
		line.end -= strlen(INLINED_MARK);
	}

	const char *colon = memrchr(line.start, ':', span__length(line));

	/* An unknown line is "??:0". */
	if (colon && span__to_number((struct span){ colon + 1, line.end }, &number) && number &&
	    number <= UINT32_MAX) {
		int file =
			string_pool__add_bytes(&profile->strings, line.start, colon - line.start);

		if (file < 0)
			return file;
		frame.file = file;
		frame.line = number;
	}
	return add_location(profile, profile__frame(profile, frame), location.offset);
}

int perf_words__thread(struct perf_words *words, const struct perf_heading *heading)
{
	struct profile *profile = words->profile;

	if (span__is_empty(heading->comm) && heading->tid < 0)
		return 0;

	int name = string_pool__add_bytes(&profile->strings, heading->comm.start,
					  span__length(heading->comm));

	if (name < 0)
		return name;
	/* Thread 0 is the idle task, whose process id perf need not print. */
	return profile__thread(profile, heading->tid ? heading->pid : 0, heading->tid,
			       profile__text(profile, name));
}

static int add_event(struct perf_words *words, const struct perf_heading *heading)
{
	struct outbuf printed_text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct outbuf name CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	const char *printed = span__copy(heading->event, &printed_text);

	if (!printed)
		return -ENOMEM;
	/* An event with no name would be taken for folded text, whose weights are counts. */
	if (!*printed && heading->has_period)
		printed = "unknown";
	perf_names__write_event(printed, &name);

	const char *text = outbuf__string(&name);
	int name_id = text ? profile__string(words->profile, text) : -ENOMEM;
	int printed_id = profile__string(words->profile, printed);

	if (name_id < 0 || printed_id < 0)
		return -ENOMEM;

	struct text_event event = { name_id, heading->has_period, printed_id };
	int id = table__intern(&words->events, &event, offsetof(struct text_event, sole_name));

	if (id >= 0 && words->events.at[id].sole_name != event.sole_name)
		words->events.at[id].sole_name = 0;
	return id;
}

int perf_words__event(struct perf_words *words, const struct perf_heading *heading)
{
	int *id = memo__find(&words->spellings[heading->has_period], heading->event);

	if (id && unlikely(*id == MEMO_UNSEEN))
		*id = add_event(words, heading);
	return id ? *id : -ENOMEM;
}

static const char *unit_of(const char *name)
{
	if (perf_names__is_event(name, "cpu-clock") || perf_names__is_event(name, "task-clock") ||
	    perf_names__is_event(name, "offcpu-time"))
		return UNIT_NANOSECONDS;
	if (perf_names__is_event(name, "cycles") || perf_names__is_event(name, "cpu-cycles"))
		return "cycles";
	return "events";
}

int perf_words__finish(struct perf_words *words)
{
	struct profile *profile = words->profile;
	int measure = profile__string(profile, MEASURE_PERIOD);

	array__for_each(event, &words->events) {
		const char *name = profile__text(profile, event->name);
		int unit = profile__string(profile, event->has_period ? unit_of(name) : "samples");
		struct event row = { event->sole_name ?: event->name, measure, unit, 0 };

		if (measure < 0 || unit < 0 || array__push(&profile->events, row) < 0)
			return -ENOMEM;
	}
	return 0;
}

void perf_words__init(struct perf_words *words, struct profile *profile)
{
	*words = (struct perf_words){ .profile = profile };
}

void perf_words__exit(struct perf_words *words)
{
	memo__exit(&words->frames);
	memo__exit(&words->spellings[0]);
	memo__exit(&words->spellings[1]);
	table__exit(&words->events);
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * speedscope's format: a list of frames, and profiles that are lists of samples or of the events
 * that open and close frames. Keys come in any order, so nothing is added before the end.
 */
#include <sys/param.h>

#include "input/frame_name.h"
#include "input/json/speedscope_file.h"
#include "input/json/walk.h"
#include "input/readers.h"

/* clang-format off */
enum { ROOT, SHARED, FRAMES, FRAME, FRAME_NAME, FRAME_FILE, FRAME_LINE,
       PROFILES, PROFILE, NAME, UNIT, START, SAMPLES, SAMPLE, SAMPLE_FRAME, WEIGHTS, WEIGHT,
       EVENTS, EVENT, EVENT_TYPE, EVENT_TIME, EVENT_FRAME };
/* clang-format on */

static const struct json_place places[] = {
	[SHARED] = { ROOT, JSON_OBJECT, "shared" },
	[FRAMES] = { SHARED, JSON_ARRAY, "frames" },
	[FRAME] = { FRAMES, JSON_OBJECT, NULL },
	[FRAME_NAME] = { FRAME, JSON_STRING, "name" },
	[FRAME_FILE] = { FRAME, JSON_STRING, "file" },
	[FRAME_LINE] = { FRAME, JSON_NUMBER, "line" },
	[PROFILES] = { ROOT, JSON_ARRAY, "profiles" },
	[PROFILE] = { PROFILES, JSON_OBJECT, NULL },
	[NAME] = { PROFILE, JSON_STRING, "name" },
	[UNIT] = { PROFILE, JSON_STRING, "unit" },
	[START] = { PROFILE, JSON_NUMBER, "startValue" },
	[SAMPLES] = { PROFILE, JSON_ARRAY, "samples" },
	[SAMPLE] = { SAMPLES, JSON_ARRAY, NULL },
	[SAMPLE_FRAME] = { SAMPLE, JSON_INDEX, NULL },
	[WEIGHTS] = { PROFILE, JSON_ARRAY, "weights" },
	[WEIGHT] = { WEIGHTS, JSON_NUMBER, NULL },
	[EVENTS] = { PROFILE, JSON_ARRAY, "events" },
	[EVENT] = { EVENTS, JSON_OBJECT, NULL },
	[EVENT_TYPE] = { EVENT, JSON_STRING, "type" },
	[EVENT_TIME] = { EVENT, JSON_NUMBER, "at" },
	[EVENT_FRAME] = { EVENT, JSON_INDEX, "frame" },
};

struct reader {
	struct lines *lines;
	struct profile *profile;
	struct speedscope_file file;

	/* What is being read. */
	struct {
		string_id name, file;
		u32 line;
	} frame;
	struct {
		char type;
		double time;
		u32 frame;
	} event;
	struct speedscope_lane lane;
	stack_id stack;
	u32 depth;
	double time; /* of the lane's latest event */
};

static int add_frame(struct reader *reader)
{
	struct profile *profile = reader->profile;
	int location = frame_name__source_location(
		profile, profile__text(profile, reader->frame.name),
		profile__text(profile, reader->frame.file), reader->frame.line, IMAGE_USER);

	memset(&reader->frame, 0, sizeof(reader->frame));
	return location < 0 ? location : array__push(&reader->file.locations, location);
}

static int call(struct reader *reader, u32 frame)
{
	int stack = profile__stack(&reader->file.paths, reader->stack, frame + 1);

	reader->stack = stack < 0 ? 0 : stack;
	return ++reader->depth > INPUT_MAX_DEPTH ? lines__fail(reader->lines, -EFBIG, TOO_DEEP) :
						   stack;
}

static int add_weight(struct reader *reader, double weight)
{
	return weight < 0 ? json__damaged(reader->lines,
					  "a weight is negative, or an event is out of order") :
			    array__push(&reader->file.weights, weight);
}

/* The time since the event before is a sample of the frames that were open. */
static int add_event(struct reader *reader)
{
	struct speedscope_file *file = &reader->file;
	const struct stack top = file->paths.stacks.at[reader->stack];

	if (!reader->lane.is_evented) {
		reader->lane.is_evented = true;
		reader->lane.first_event = reader->event.time;
	} else if (reader->event.time != reader->time) {
		int err = add_weight(reader, reader->event.time - reader->time);

		if (err < 0 || array__push(&file->samples, reader->stack) < 0)
			return err < 0 ? err : -ENOMEM;
	}
	reader->time = reader->event.time;
	if (reader->event.type == 'O')
		return call(reader, reader->event.frame);
	if (reader->event.type != 'C' || top.location != reader->event.frame + 1)
		return json__damaged(reader->lines,
				     "an event closes a frame that is not the innermost");
	reader->stack = top.parent;
	reader->depth--;
	return 0;
}

static int add_lane(struct reader *reader)
{
	struct speedscope_lane lane = reader->lane;

	if (reader->stack)
		return json__damaged(reader->lines, "a frame is never closed");
	if (reader->file.weights.nr != reader->file.samples.nr)
		return json__damaged(reader->lines, "its samples and weights differ in number");
	lane.end = reader->file.samples.nr;
	reader->lane = (struct speedscope_lane){};
	return array__push(&reader->file.lanes, lane);
}

static int take(void *data, u32 place, const struct json_value *value)
{
	struct reader *reader = data;
	stack_id stack = reader->stack;

	switch (place) {
	case SAMPLE_FRAME:
		return call(reader, value->index);
	case SAMPLE:
		reader->stack = reader->depth = 0;
		return array__push(&reader->file.samples, stack);
	case WEIGHT:
		reader->lane.decimals = MAX(reader->lane.decimals, value->decimals);
		return add_weight(reader, value->number);
	case EVENT:
		return add_event(reader);
	case EVENT_TYPE:
		reader->event.type = span__length(value->text) == 1 ? *value->text.start : 0;
		break;
	case EVENT_TIME:
		reader->lane.decimals = MAX(reader->lane.decimals, value->decimals);
		reader->event.time = value->number;
		break;
	case EVENT_FRAME:
		reader->event.frame = value->index;
		break;
	case FRAME:
		return add_frame(reader);
	case FRAME_NAME:
		return (int)(reader->frame.name = json__intern(reader->profile, value->text));
	case FRAME_FILE:
		return (int)(reader->frame.file = json__intern(reader->profile, value->text));
	case FRAME_LINE:
		reader->frame.line = value->index;
		break;
	case PROFILE:
		return add_lane(reader);
	case NAME:
		return (int)(reader->lane.name = json__intern(reader->profile, value->text));
	case UNIT:
		return (int)(reader->lane.unit = json__intern(reader->profile, value->text));
	case START:
		reader->lane.start = value->number;
		break;
	}
	return 0;
}

int speedscope__read(struct lines *lines, struct profile *profile)
{
	static const struct json_schema schema = { places, ARRAY_SIZE(places), take };
	struct reader reader = { .lines = lines, .profile = profile };
	int err = speedscope_file__init(&reader.file)	      ?:
			  json__walk(lines, &schema, &reader) ?:
			  speedscope_file__add_to(&reader.file, lines, profile);

	speedscope_file__exit(&reader.file);
	return err;
}

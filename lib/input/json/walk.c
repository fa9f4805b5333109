// SPDX-License-Identifier: GPL-2.0-only
#include "input/json/walk.h"

#include <math.h>
#include <yajl/yajl_parse.h>

#define MAX_NESTING 256
#define NOWHERE UINT32_MAX

struct level {
	u32 place; /* of the object or array */
	u32 next; /* of the value that comes next in it */
};

struct walk {
	struct lines *lines;
	const struct json_schema *schema;
	void *reader;
	struct level levels[MAX_NESTING + 1], *level; /* the first holds the outermost value */
	int err;
};

int json__damaged(struct lines *lines, const char *flaw)
{
	return lines__fail(lines, -EINVAL, "is damaged or cut short: %s", flaw);
}

/* The place inside the current one that has @key, or that of its items if @key is NULL. */
static u32 find_place(const struct walk *walk, const struct span *key)
{
	for (u32 i = 1; walk->level->place != NOWHERE && i < walk->schema->nr_places; i++) {
		const struct json_place *place = &walk->schema->places[i];

		if (place->parent == walk->level->place &&
		    (key ? place->key && span__is(*key, place->key) : !place->key))
			return i;
	}
	return NOWHERE;
}

/* Like the callbacks of yajl, what follows returns whether to go on. */
static int refuse_value(struct walk *walk)
{
	const struct json_place *places = walk->schema->places, *place = &places[walk->level->next];

	while (!place->key && place != places)
		place = &places[place->parent];
	walk->err = lines__fail(walk->lines, -EINVAL, "is damaged: '%s' has a wrong value",
				place->key ?: "the outermost object");
	return false;
}

static int hand_on(struct walk *walk, u32 place, const struct json_value *value)
{
	int result = place == NOWHERE ? 0 : walk->schema->take(walk->reader, place, value);

	walk->err = result < 0 ? result : 0;
	return !walk->err;
}

static bool expects(const struct walk *walk, enum json_type type)
{
	return walk->level->next == NOWHERE || walk->schema->places[walk->level->next].type == type;
}

static int on_boolean(void *data, int value UNUSED)
{
	struct walk *walk = data;

	return walk->level->next == NOWHERE || refuse_value(walk);
}

/* Among items, which are told by their order, none can be left out. */
static int on_null(void *data)
{
	struct walk *walk = data;

	return walk->level->next == NOWHERE || walk->schema->places[walk->level->next].key ||
	       refuse_value(walk);
}

static int on_number(void *data, const char *text, size_t length)
{
	struct walk *walk = data;
	struct span digits = { text, text + length };
	bool negative = span__take_prefix(&digits, "-");
	struct count count;

	if (walk->level->next == NOWHERE)
		return true;
	if (!count__parse(digits, &count))
		return refuse_value(walk);

	double number = count__to_double(count);
	bool is_index = !negative && count.exponent >= 0 && number < INT32_MAX;
	struct json_value value = { .number = negative ? -number : number,
				    .decimals = -count.exponent,
				    .index = is_index ? (u32)number : 0 };

	if (expects(walk, JSON_INDEX) ? !is_index :
					!expects(walk, JSON_NUMBER) || !isfinite(number))
		return refuse_value(walk);
	return hand_on(walk, walk->level->next, &value);
}

static int on_string(void *data, const u8 *text, size_t length)
{
	struct walk *walk = data;
	struct json_value value = { .text = { (const char *)text, (const char *)text + length } };

	return expects(walk, JSON_STRING) ? hand_on(walk, walk->level->next, &value) :
					    refuse_value(walk);
}

static int on_key(void *data, const u8 *text, size_t length)
{
	struct walk *walk = data;
	struct span key = { (const char *)text, (const char *)text + length };

	walk->level->next = find_place(walk, &key);
	return true;
}

static int enter(struct walk *walk, enum json_type type)
{
	if (!expects(walk, type))
		return refuse_value(walk);
	if (walk->level == walk->levels + MAX_NESTING) {
		walk->err = lines__fail(walk->lines, -EFBIG,
					"nests values deeper than the limit of %d", MAX_NESTING);
		return false;
	}
	walk->level++;
	walk->level->place = walk->level[-1].next;
	walk->level->next = type == JSON_ARRAY ? find_place(walk, NULL) : NOWHERE;
	return true;
}

static int on_object(void *walk)
{
	return enter(walk, JSON_OBJECT);
}

static int on_array(void *walk)
{
	return enter(walk, JSON_ARRAY);
}

static int on_end(void *data)
{
	struct walk *walk = data;

	walk->level--;
	return hand_on(walk, walk->level[1].place, &(struct json_value){});
}

int json__walk(struct lines *lines, const struct json_schema *schema, void *reader)
{
	static const yajl_callbacks callbacks = {
		.yajl_null = on_null,
		.yajl_boolean = on_boolean,
		.yajl_number = on_number,
		.yajl_string = on_string,
		.yajl_start_map = on_object,
		.yajl_map_key = on_key,
		.yajl_end_map = on_end,
		.yajl_start_array = on_array,
		.yajl_end_array = on_end,
	};
	struct walk walk = { lines, schema, reader, .level = walk.levels,
			     .err = lines__read_all(lines) };
	yajl_handle parser = walk.err ? NULL : yajl_alloc(&callbacks, NULL, &walk);
	struct span text = lines__waiting(lines);

	if (!parser)
		return walk.err ?: -ENOMEM;
	/* Names are bytes, whatever their encoding. */
	yajl_config(parser, yajl_dont_validate_strings, 1);
	if ((yajl_parse(parser, (const u8 *)text.start, span__length(text)) ||
	     yajl_complete_parse(parser)) &&
	    !walk.err) {
		char *cause = (char *)yajl_get_error(parser, false, NULL, 0);

		if (cause)
			*strchrnul(cause, '\n') = '\0';
		walk.err = cause ? json__damaged(lines, cause) : -ENOMEM;
		yajl_free_error(parser, (u8 *)cause);
	}
	yajl_free(parser);
	return walk.err;
}

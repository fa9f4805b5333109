/* SPDX-License-Identifier: GPL-2.0-only */
/* Walks through JSON, and hands on the values at the places that a schema lists. */
#ifndef FLAME_INPUT_JSON_WALK_H
#define FLAME_INPUT_JSON_WALK_H

#include "input/count.h"
#include "input/lines.h"

enum json_type {
	JSON_OBJECT,
	JSON_ARRAY,
	JSON_STRING,
	JSON_NUMBER,
	JSON_INDEX, /* a whole number from 0 to INT32_MAX - 1 */
};

/* A row of a schema. Row 0 is the outermost object. A null counts as no value. */
struct json_place {
	u32 parent; /* a row */
	enum json_type type;
	const char *key; /* NULL for the items of an array */
};

struct json_value {
	struct span text; /* of a string */
	double number;
	int decimals; /* that the number was written with */
	u32 index;
};

struct json_schema {
	const struct json_place *places;
	u32 nr_places;
	/* Is given each value; an object or an array when it ends. Fails with a negative errno. */
	int (*take)(void *reader, u32 place, const struct json_value *value);
};

/* Reads all of @lines. Returns 0 or a negative errno. */
int json__walk(struct lines *lines, const struct json_schema *schema, void *reader);

/* Ends the reading because of @flaw: "a node is there twice". Returns -EINVAL. */
int json__damaged(struct lines *lines, const char *flaw);

/* The id of @text in the profile's strings, up to any NUL in it; or -ENOMEM. */
static inline int json__intern(struct profile *profile, struct span text)
{
	return string_pool__add_bytes(&profile->strings, text.start,
				      strnlen(text.start, span__length(text)));
}

#endif

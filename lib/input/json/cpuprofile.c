// SPDX-License-Identifier: GPL-2.0-only
/* V8's .cpuprofile: a tree of nodes, and the node and time of each sample. */
#include <math.h>

#include "input/facts.h"
#include "input/frame_name.h"
#include "input/json/walk.h"
#include "input/readers.h"

#define MAX_MICROSECONDS 0x1p53
#define IN_PROGRESS UINT32_MAX

/* clang-format off */
enum { ROOT, NODES, NODE, ID, PARENT, CHILDREN, CHILD, HITS, FRAME, NAME, URL, LINE,
       SAMPLES, SAMPLE, DELTAS, DELTA, START, END };
/* clang-format on */

static const struct json_place places[] = {
	[NODES] = { ROOT, JSON_ARRAY, "nodes" },
	[NODE] = { NODES, JSON_OBJECT, NULL },
	[ID] = { NODE, JSON_INDEX, "id" },
	[PARENT] = { NODE, JSON_INDEX, "parent" },
	[CHILDREN] = { NODE, JSON_ARRAY, "children" },
	[CHILD] = { CHILDREN, JSON_INDEX, NULL },
	[HITS] = { NODE, JSON_INDEX, "hitCount" },
	[FRAME] = { NODE, JSON_OBJECT, "callFrame" },
	[NAME] = { FRAME, JSON_STRING, "functionName" },
	[URL] = { FRAME, JSON_STRING, "url" },
	[LINE] = { FRAME, JSON_NUMBER, "lineNumber" },
	[SAMPLES] = { ROOT, JSON_ARRAY, "samples" },
	[SAMPLE] = { SAMPLES, JSON_INDEX, NULL },
	[DELTAS] = { ROOT, JSON_ARRAY, "timeDeltas" },
	[DELTA] = { DELTAS, JSON_NUMBER, NULL },
	[START] = { ROOT, JSON_NUMBER, "startTime" },
	[END] = { ROOT, JSON_NUMBER, "endTime" },
};

struct node {
	u32 id; /* the key */
	u32 parent; /* a row plus one; 0 for a root */
	bool is_defined; /* else it has only been referred to */
	location_id location; /* 0 for "(root)" */
	u32 hits;
	u32 stack; /* plus one; 0 until it is needed */
};

struct reader {
	struct lines *lines;
	struct profile *profile;
	TABLE(struct node) nodes;
	ARRAY(u32) samples; /* rows of ->nodes */
	ARRAY(double) deltas;
	double start, end; /* all times are in microseconds */

	/* The node that is being read. */
	struct {
		u32 id, parent, hits, line;
		string_id name, url;
	} next;
	ARRAY(u32) path; /* its children; later, nodes on the way to a root */
};

static int find_node(struct reader *reader, u32 id)
{
	return table__intern(&reader->nodes, &(struct node){ .id = id }, sizeof(id));
}

static int add_location(struct reader *reader)
{
	struct outbuf name CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct profile *profile = reader->profile;
	struct span path = span__of(profile__text(profile, reader->next.url));
	const char *slash = strrchr(path.start, '/');

	outbuf__puts(&name, profile__text(profile, reader->next.name));
	if (!name.length && reader->next.url)
		outbuf__printf(&name, "(anonymous) %s:%u", slash ? slash + 1 : path.start,
			       reader->next.line);
	else if (!name.length)
		outbuf__puts(&name, "(anonymous)");
	if (!outbuf__string(&name))
		return -ENOMEM;
	if (!strcmp(name.data, "(root)"))
		return 0;
	span__take_prefix(&path, "file://");
	return frame_name__source_location(profile, name.data, path.start, reader->next.line,
					   reader->next.url ? IMAGE_JIT : IMAGE_USER);
}

static int add_node(struct reader *reader)
{
	int location = add_location(reader), row = find_node(reader, reader->next.id);

	if (location < 0 || row < 0)
		return -ENOMEM;
	array__for_each(child, &reader->path) {
		struct node *node = &reader->nodes.at[*child];

		if (node->parent && node->parent != row + 1U)
			return json__damaged(reader->lines, "a node has two parents");
		node->parent = row + 1;
	}

	struct node *node = &reader->nodes.at[row];

	if (node->is_defined)
		return json__damaged(reader->lines, "two nodes have one id");
	*node = (struct node){
		node->id, reader->next.parent ?: node->parent, true, location, reader->next.hits, 0
	};
	memset(&reader->next, 0, sizeof(reader->next));
	reader->path.nr = 0;
	return 0;
}

static int take(void *data, u32 place, const struct json_value *value)
{
	struct reader *reader = data;
	int row = place == PARENT || place == CHILD || place == SAMPLE ?
			  find_node(reader, value->index) :
			  0;

	if (row < 0)
		return row;
	switch (place) {
	case NODE:
		return add_node(reader);
	case ID:
		reader->next.id = value->index;
		break;
	case PARENT:
		reader->next.parent = row + 1;
		break;
	case CHILD:
		return array__push(&reader->path, row);
	case HITS:
		reader->next.hits = value->index;
		break;
	case NAME:
		return (int)(reader->next.name = json__intern(reader->profile, value->text));
	case URL:
		return (int)(reader->next.url = json__intern(reader->profile, value->text));
	case LINE:
		reader->next.line = value->number < 0 ? 0 : value->index + 1;
		break;
	case SAMPLE:
		return array__push(&reader->samples, row);
	case DELTA:
		return array__push(&reader->deltas, value->number);
	case START:
		reader->start = value->number;
		break;
	case END:
		reader->end = value->number;
		break;
	}
	return 0;
}

static int stack_of(struct reader *reader, u32 row)
{
	struct node *nodes = reader->nodes.at;
	u32 at = row + 1;

	for (; at && !nodes[at - 1].stack; at = nodes[at - 1].parent) {
		nodes[at - 1].stack = IN_PROGRESS;
		if (array__push(&reader->path, at - 1) < 0)
			return -ENOMEM;
	}
	if (at && nodes[at - 1].stack == IN_PROGRESS)
		return json__damaged(reader->lines, "a node is its own ancestor");

	int stack = at ? (int)nodes[at - 1].stack - 1 : 0;

	while (stack >= 0 && reader->path.nr) {
		struct node *node = &nodes[reader->path.at[--reader->path.nr]];

		if (node->location)
			stack = profile__stack(reader->profile, stack, node->location);
		node->stack = stack + 1;
	}
	return stack;
}

static int add_total(struct reader *reader, u32 row, u64 count, u64 weight)
{
	int stack = stack_of(reader, row);

	return stack < 0 ? stack :
			   profile__add(reader->profile, (struct total){ .stack = stack,
									 .count = count,
									 .weight = weight });
}

static u64 to_nanoseconds(double microseconds)
{
	return microseconds > 0 ? (u64)(1000 * fmin(microseconds, MAX_MICROSECONDS) + 0.5) : 0;
}

/* A sample lasts until the next. V8 writes some a little out of order. */
static int add_samples(struct reader *reader)
{
	struct timeline order CLEANUP(timeline__exit) = {};
	double time = reader->start;

	if (reader->deltas.nr != reader->samples.nr)
		return json__damaged(reader->lines, "its samples and timeDeltas differ in number");
	for (u32 i = 0; i < reader->samples.nr; i++) {
		time += reader->deltas.at[i];
		if (array__push(&order.entries,
				(struct timeline_entry){ to_nanoseconds(time), 0,
							 reader->samples.at[i], 1, -1 }) < 0)
			return -ENOMEM;
	}

	int err = timeline__sort(&order);

	for (u32 i = 0; !err && i < order.entries.nr; i++) {
		struct timeline_entry entry = order.entries.at[i];
		u64 end = i + 1 < order.entries.nr ? order.entries.at[i + 1].time :
						     to_nanoseconds(reader->end);

		entry.weight = end > entry.time ? end - entry.time : 0;

		int total = add_total(reader, entry.total, 1, entry.weight);

		entry.total = total;
		err = total < 0 ? total : timeline__add(reader->profile, entry);
	}
	return err;
}

/* Without samples, each node says how many it had. */
static int add_hits(struct reader *reader, u64 duration)
{
	u64 hits = 0;
	int id = 0;

	array__for_each(node, &reader->nodes)
		hits += node->hits;
	for (u32 row = 0; hits && id >= 0 && row < reader->nodes.nr; row++) {
		u64 count = reader->nodes.at[row].hits;

		id = count ? add_total(reader, row, count, count * (duration / hits ?: 1)) : 0;
	}
	return id < 0 ? id : 0;
}

static int finish(struct reader *reader)
{
	u64 duration = to_nanoseconds(reader->end - reader->start);

	if (!reader->nodes.nr)
		return lines__fail(reader->lines, -EINVAL,
				   "is JSON, but lacks the nodes of a .cpuprofile");
	array__for_each(node, &reader->nodes) {
		if (!node->is_defined)
			return json__damaged(reader->lines, "it refers to a node that it lacks");
	}
	return profile__event(reader->profile, "cpu", MEASURE_PERIOD, UNIT_NANOSECONDS, 0) ?:
		       facts__set_time(reader->profile, FACT_DURATION, duration)	   ?:
		       reader->samples.nr ? add_samples(reader) :
					    add_hits(reader, duration);
}

int cpuprofile__read(struct lines *lines, struct profile *profile)
{
	static const struct json_schema schema = { places, ARRAY_SIZE(places), take };
	struct reader reader = { .lines = lines, .profile = profile };
	int err = json__walk(lines, &schema, &reader) ?: finish(&reader);

	table__exit(&reader.nodes);
	array__exit(&reader.samples);
	array__exit(&reader.deltas);
	array__exit(&reader.path);
	return err;
}

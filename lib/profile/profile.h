/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The model: what every reader fills and every writer reads.
 *
 * It is flat tables that refer to each other by id. Row 0 of the tables from
 * strings to labels is all zeros and means "none". A row refers only to lower
 * ids of its own table, so one pass in either direction replaces recursion.
 *
 * The profile owns everything in it. The functions that add a row find an equal
 * one first, and return its id or -ENOMEM.
 */
#ifndef FLAME_PROFILE_PROFILE_H
#define FLAME_PROFILE_PROFILE_H

#include "base/string_pool.h"
#include "profile/timeline.h"

typedef u32 image_id;
typedef u32 function_id;
typedef u32 frame_id;
typedef u32 location_id;
typedef u32 stack_id;
typedef u32 thread_id;
typedef u32 labels_id;
typedef u32 event_id;
typedef u32 total_id;
typedef u32 listing_id;

/* The embedded profile stores the values of the enums and flags in this file. */
enum image_kind {
	IMAGE_USER,
	IMAGE_KERNEL,
	IMAGE_JIT,
	IMAGE_MARKER, /* no code: "[truncated]" */
	IMAGE_OFF_CPU, /* no code: how a thread waited, such as "[asleep]", and its waker */
	NR_IMAGE_KINDS,
};

/* A file of code. Image 0 is for addresses with no mapping, and for bare names. */
struct image {
	string_id path;
	string_id build_id; /* in hex */
	u32 kind;
	u64 bias; /* offset + bias is the address in one process that ran it; not in the key */
};

#define FUNCTION_UNNAMED 1 /* no symbol: the name is "[file-name]" or "[unknown]" */
#define FUNCTION_WAKER 2 /* above "[asleep]", in the stack that ended the sleep */

struct function {
	string_id name; /* demangled and whole */
	image_id image;
	u32 flags;
};

/* A place in a function's source: for all but a location's innermost frame, a call site. */
struct frame {
	frame_id outer; /* the frame that this one was inlined into */
	function_id function;
	string_id file;
	u32 line;
	u32 inlined; /* 1 whenever there is an outer frame; text input can have it without */
};

#define LOCATION_RETURN 1 /* the offset is one byte before a return address */
/* In a kernel module, the flags from this bit up are the distance into the symbol, plus one. */
#define LOCATION_DISTANCE_SHIFT 8
#define LOCATION_THREAD 2 /* it names a waker; the offset's halves are its pid and its tid */

struct location {
	u64 offset; /* in the file; the address itself for the kernel, a JIT map and image 0 */
	image_id image;
	frame_id frame; /* the innermost one; never 0 once the profile is complete */
	u32 flags;
};

/* A node of the trie of call paths. Stack 0 is the empty path. */
struct stack {
	stack_id parent;
	location_id location;
};

/* An id that is not known is -1. Thread 0 is for input without threads: it gets no root frame. */
struct thread {
	s32 pid, tid;
	string_id name;
};

/* Keys of labels. */
#define LABEL_FIELD "field:" /* and the name of a tracepoint's field */
#define LABEL_CPU "cpu"
#define LABEL_FILE "file"
#define LABEL_SIDE "side" /* of a comparison, with these values: */
#define SIDE_BEFORE "before"
#define SIDE_AFTER "after"

/* A set of labels, as a list. */
struct labels {
	labels_id rest;
	string_id key, value;
};

#define MEASURE_PERIOD "period"
#define UNIT_NANOSECONDS "nanoseconds"

/*
 * One quantity that may be summed. An event that was weighed in several ways
 * has a row for each, under one name. Rows are in the recording's order.
 */
struct event {
	string_id name; /* "cycles", "kmem:kmalloc", "off-cpu"; empty for folded text */
	string_id measure; /* MEASURE_PERIOD, "latency", or a tracepoint's field */
	string_id unit; /* of the weight: UNIT_NANOSECONDS, "cycles", "samples", ... */
	u32 decimals; /* weights are in 10^-decimals of the unit; not in the key */
};

struct total {
	stack_id stack;
	thread_id thread;
	event_id event;
	labels_id labels;
	u64 count, weight; /* not in the key; they stick at UINT64_MAX */
};

/* Keys of facts. Others may be added, and are shown as they are. */
#define FACT_HOST "host"
#define FACT_KERNEL "kernel"
#define FACT_ARCH "arch"
#define FACT_CPU "cpu"
#define FACT_COMMAND "command"
#define FACT_DATE "date" /* the first sample, in nanoseconds since 1970 */
#define FACT_DURATION "duration" /* in nanoseconds */
#define FACT_PRECISE \
	"precise" /* the events whose samples are on the instruction that caused them */
#define FACT_UNSAMPLED "no samples of" /* recorded events, parted by ", " */
#define FACT_PARTIAL "partial" /* why this is not the whole recording */

/*
 * The name of the older input. Only a comparison that has this fact is
 * normalised: two-count folded text was scaled, or not, by its writer.
 */
#define FACT_BASELINE "baseline"

struct pair {
	string_id key, value;
};

typedef ARRAY(struct pair) pair_list;

/* A flaw of the profile: "<share> <cause>. <remedy>" reads as a message. */
struct notice {
	string_id kind; /* a stable word, such as "lost" */
	string_id cause;
	string_id remedy;
	u64 part, whole; /* the share affected; none if whole is 0 */
};

/* The code of one symbol. profile/listing.h says which locations are in it. */
struct listing {
	u64 start; /* in the file; for the kernel, the same as ->address */
	function_id function;
	u32 size;
	u64 address; /* as linked; this and the rest are not in the key */
	string_id remark; /* what is missing, and why */
};

/* In order of listing and distance. With no disassembler: a run of bytes of one frame, no text. */
struct instruction {
	listing_id listing;
	u32 distance; /* from the listing's start */
	frame_id frame; /* the innermost one */
	string_id text;
	u32 target; /* of a jump inside the listing: its distance plus one */
};

/* In order of listing. The text of line 0 is a remark on the file, such as "was not found". */
struct source_line {
	listing_id listing;
	string_id file;
	u32 number;
	string_id text;
};

struct profile {
	struct string_pool strings;
	TABLE(struct image) images;
	TABLE(struct function) functions;
	TABLE(struct frame) frames;
	TABLE(struct location) locations;
	ARRAY(struct stack) stacks;
	struct table_index branches; /* the stacks that do not follow their parent */
	u32 nr_branches;
	TABLE(struct thread) threads;
	TABLE(struct labels) labels;
	TABLE(struct event) events;
	TABLE(struct total) totals;
	struct timeline timeline;
	pair_list facts;
	pair_list settings; /* the opening view: long option names and their values */
	ARRAY(struct notice) notices;
	TABLE(struct listing) listings;
	ARRAY(struct instruction) instructions;
	ARRAY(struct source_line) source_lines;
};

/* The timeline gets no budget. Returns 0 or -ENOMEM; profile__exit() is safe after either. */
int profile__init(struct profile *profile);
void profile__exit(struct profile *profile);

static inline int profile__string(struct profile *profile, const char *text)
{
	return string_pool__add(&profile->strings, text);
}

static inline const char *profile__text(const struct profile *profile, string_id id)
{
	return string_pool__text(&profile->strings, id);
}

int profile__image(struct profile *profile, const char *path, const char *build_id,
		   enum image_kind kind, u64 bias);
int profile__function(struct profile *profile, const char *name, image_id image, u32 flags);

/* The function that stands for all code of @image that has no symbol. */
int profile__unnamed_function(struct profile *profile, image_id image);

int profile__frame(struct profile *profile, struct frame frame);
int profile__location(struct profile *profile, struct location location);

/* A location that is only a name, such as a marker or a frame of folded text. */
int profile__named_location(struct profile *profile, const char *name, enum image_kind kind,
			    bool inlined);

/* The slow path of profile__stack(). */
int profile__branch(struct profile *profile, struct stack stack);

/* A path's nodes are added in a row, so a first child is mostly next, and needs no index. */
static inline int profile__stack(struct profile *profile, stack_id parent, location_id location)
{
	struct stack stack = { parent, location };

	if (parent + 1 == profile->stacks.nr)
		return array__push(&profile->stacks, stack);
	if (!memcmp(&profile->stacks.at[parent + 1], &stack, sizeof(stack)))
		return (int)parent + 1;
	return profile__branch(profile, stack);
}

/* After stacks have been changed in place, or to save memory. */
void profile__unhash_stacks(struct profile *profile);

int profile__thread(struct profile *profile, s32 pid, s32 tid, const char *name);

/* The set @rest with one more label. */
int profile__labels(struct profile *profile, labels_id rest, const char *key, const char *value);

/* The value of @key in @labels, or NULL. */
const char *profile__label(const struct profile *profile, labels_id labels, const char *key);

int profile__event(struct profile *profile, const char *name, const char *measure, const char *unit,
		   u32 decimals);

/* Adds the count and weight of @more to the total with its key. */
static inline int profile__add(struct profile *profile, struct total more)
{
	struct total empty = { more.stack, more.thread, more.event, more.labels, 0, 0 };
	int id = table__intern(&profile->totals, &empty, offsetof(struct total, count));

	if (id >= 0) {
		struct total *total = &profile->totals.at[id];

		total->count = saturating_add(total->count, more.count);
		total->weight = saturating_add(total->weight, more.weight);
	}
	return id;
}

/* For ->facts and ->settings. Setting replaces; a key that is not there reads as NULL. */
int profile__set(struct profile *profile, pair_list *list, const char *key, const char *value);
const char *profile__get(const struct profile *profile, const pair_list *list, const char *key);

/* Reads a fact that is a number. Returns whether there is one. */
bool profile__number(const struct profile *profile, const char *key, u64 *number);

int profile__notice(struct profile *profile, const char *kind, u64 part, u64 whole,
		    const char *cause, const char *remedy);

/* The same with a cause that is formatted, and so comes last. Returns 0 or -ENOMEM. */
int profile__noticef(struct profile *profile, const char *kind, u64 part, u64 whole,
		     const char *remedy, const char *format, ...) PRINTF(6, 7);

#endif

// SPDX-License-Identifier: GPL-2.0-only
#include "profile/profile.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/outbuf.h"

#define KEY_UP_TO(type, last) (offsetof(type, last) + sizeof(((type *)0)->last))

int profile__init(struct profile *p)
{
	*p = (struct profile){};
	/*
	 * Stack 0 and thread 0 have keys that real rows could have too. No path
	 * holds location 0, and profile__thread() sees to the other.
	 */
	if (profile__string(p, "") < 0 || array__resize(&p->images, 1) ||
	    array__resize(&p->functions, 1) || array__resize(&p->frames, 1) ||
	    array__resize(&p->locations, 1) || array__resize(&p->stacks, 1) ||
	    array__resize(&p->threads, 1) || array__resize(&p->labels, 1))
		return -ENOMEM;
	return 0;
}

void profile__exit(struct profile *p)
{
	string_pool__exit(&p->strings);
	table__exit(&p->images);
	table__exit(&p->functions);
	table__exit(&p->frames);
	table__exit(&p->locations);
	array__exit(&p->stacks);
	profile__unhash_stacks(p);
	table__exit(&p->threads);
	table__exit(&p->labels);
	table__exit(&p->events);
	table__exit(&p->totals);
	timeline__exit(&p->timeline);
	array__exit(&p->facts);
	array__exit(&p->settings);
	array__exit(&p->notices);
	table__exit(&p->listings);
	array__exit(&p->instructions);
	array__exit(&p->source_lines);
}

/* Interns @text into *@id. Returns whether that worked. */
static bool intern(struct profile *p, const char *text, string_id *id)
{
	int result = profile__string(p, text);

	*id = result;
	return result >= 0;
}

int profile__image(struct profile *p, const char *path, const char *build_id, enum image_kind kind,
		   u64 bias)
{
	struct image image = { .kind = kind, .bias = bias };

	if (!intern(p, path, &image.path) || !intern(p, build_id, &image.build_id))
		return -ENOMEM;
	return table__intern(&p->images, &image, KEY_UP_TO(struct image, kind));
}

int profile__function(struct profile *p, const char *name, image_id image, u32 flags)
{
	struct function function = { .image = image, .flags = flags };

	if (!intern(p, name, &function.name))
		return -ENOMEM;
	return table__intern(&p->functions, &function, sizeof(function));
}

int profile__unnamed_function(struct profile *p, image_id image)
{
	const char *path = profile__text(p, p->images.at[image].path);
	const char *slash = strrchr(path, '/'), *base = slash ? slash + 1 : path;
	struct outbuf name CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	/* "[vdso]" and "[kernel.kallsyms]" bring their own brackets. */
	outbuf__printf(&name, path[0] == '[' ? "%s" : "[%s]", *base ? base : "unknown");

	const char *text = outbuf__string(&name);

	return text ? profile__function(p, text, image, FUNCTION_UNNAMED) : -ENOMEM;
}

int profile__frame(struct profile *p, struct frame frame)
{
	return table__intern(&p->frames, &frame, sizeof(frame));
}

int profile__location(struct profile *p, struct location location)
{
	return table__intern(&p->locations, &location, KEY_UP_TO(struct location, flags));
}

int profile__named_location(struct profile *p, const char *name, enum image_kind kind, bool inlined)
{
	int image = profile__image(p, "", "", kind, 0);
	/* The flag keeps an empty name apart from function 0. */
	int function =
		image < 0 ? image : profile__function(p, name, image, *name ? 0 : FUNCTION_UNNAMED);

	if (function < 0)
		return function;

	int frame = profile__frame(p, (struct frame){ .function = function, .inlined = inlined });

	if (frame < 0)
		return frame;
	return profile__location(p, (struct location){ .image = image, .frame = frame });
}

/* The slot that holds @stack, or the free one where it belongs; NULL when out of memory. */
static struct slot *branch_slot(struct profile *p, const struct stack *stack)
{
	if (table_index__reserve(&p->branches, p->nr_branches))
		return NULL;

	u32 hash = hash__bytes(stack, sizeof(*stack));
	struct slot *slot = table_index__probe(&p->branches, &p->stacks.raw, sizeof(*stack), stack,
					       sizeof(*stack), hash);

	slot->hash = hash;
	return slot;
}

int profile__branch(struct profile *p, struct stack stack)
{
	struct slot *slot;

	for (u32 *next = &p->branches.nr_hashed; *next < p->stacks.nr; ++*next) {
		if (!*next || p->stacks.at[*next].parent + 1 == *next)
			continue;
		slot = branch_slot(p, &p->stacks.at[*next]);
		if (!slot)
			return -ENOMEM;
		slot->row = slot->row ?: *next + 1;
		p->nr_branches++;
	}
	slot = branch_slot(p, &stack);
	if (!slot)
		return -ENOMEM;
	return slot->row ? (int)slot->row - 1 : array__push(&p->stacks, stack);
}

void profile__unhash_stacks(struct profile *p)
{
	table_index__exit(&p->branches);
	p->nr_branches = 0;
}

int profile__thread(struct profile *p, s32 pid, s32 tid, const char *name)
{
	struct thread thread = { .pid = pid, .tid = tid };

	if (!intern(p, pid || tid || *name ? name : "swapper", &thread.name))
		return -ENOMEM;
	return table__intern(&p->threads, &thread, sizeof(thread));
}

int profile__labels(struct profile *p, labels_id rest, const char *key, const char *value)
{
	struct labels labels = { .rest = rest };

	if (!intern(p, key, &labels.key) || !intern(p, value, &labels.value))
		return -ENOMEM;
	return table__intern(&p->labels, &labels, sizeof(labels));
}

const char *profile__label(const struct profile *p, labels_id labels, const char *key)
{
	for (; labels; labels = p->labels.at[labels].rest) {
		if (!strcmp(profile__text(p, p->labels.at[labels].key), key))
			return profile__text(p, p->labels.at[labels].value);
	}
	return NULL;
}

int profile__event(struct profile *p, const char *name, const char *measure, const char *unit,
		   u32 decimals)
{
	struct event event = { .decimals = decimals };

	if (!intern(p, name, &event.name) || !intern(p, measure, &event.measure) ||
	    !intern(p, unit, &event.unit))
		return -ENOMEM;
	return table__intern(&p->events, &event, KEY_UP_TO(struct event, unit));
}

int profile__set(struct profile *p, pair_list *list, const char *key, const char *value)
{
	struct pair pair;

	if (!intern(p, key, &pair.key) || !intern(p, value, &pair.value))
		return -ENOMEM;
	for (u32 i = 0; i < list->nr; i++) {
		if (list->at[i].key == pair.key) {
			list->at[i] = pair;
			return (int)i;
		}
	}
	return array__push(list, pair);
}

const char *profile__get(const struct profile *p, const pair_list *list, const char *key)
{
	array__for_each(pair, list) {
		if (!strcmp(profile__text(p, pair->key), key))
			return profile__text(p, pair->value);
	}
	return NULL;
}

bool profile__number(const struct profile *p, const char *key, u64 *number)
{
	const char *text = profile__get(p, &p->facts, key);
	char *end;

	if (!text)
		return false;
	*number = strtoull(text, &end, 10);
	return end != text && !*end;
}

int profile__notice(struct profile *p, const char *kind, u64 part, u64 whole, const char *cause,
		    const char *remedy)
{
	struct notice notice = { .part = part, .whole = whole };

	if (!intern(p, kind, &notice.kind) || !intern(p, cause, &notice.cause) ||
	    !intern(p, remedy, &notice.remedy))
		return -ENOMEM;
	return array__push(&p->notices, notice);
}

int profile__noticef(struct profile *p, const char *kind, u64 part, u64 whole, const char *remedy,
		     const char *format, ...)
{
	va_list args;
	char *cause;

	va_start(args, format);
	int length = vasprintf(&cause, format, args);
	va_end(args);
	if (length < 0)
		return -ENOMEM;

	int id = profile__notice(p, kind, part, whole, cause, remedy);

	free(cause);
	return id < 0 ? id : 0;
}

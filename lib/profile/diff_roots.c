// SPDX-License-Identifier: GPL-2.0-only
#include "profile/diff_roots.h"

#include "base/outbuf.h"
#include "profile/rebuild.h"

#define DIGITS "0123456789"

/* What each side has under one name. */
struct root_name {
	bool exists[NR_SIDES];
	bool is_stem[NR_SIDES]; /* of a "NAME-PID" that the other side lacks */
	u64 count[NR_SIDES];
	const char *thread; /* as it is spelled outside folded text */
};

struct matcher {
	struct profile **sides;
	struct string_pool names; /* as in folded text */
	ARRAY(struct root_name) rows;
	struct outbuf spelling;
};

static void matcher__exit(struct matcher *matcher)
{
	string_pool__exit(&matcher->names);
	array__exit(&matcher->rows);
	outbuf__exit(&matcher->spelling);
}

/* Valid until the next call. NULL when out of memory. */
static struct root_name *row_of(struct matcher *matcher, const char *name, size_t length)
{
	struct outbuf *spelling = &matcher->spelling;

	spelling->length = 0;
	for (size_t i = 0; i < length; i++)
		outbuf__putc(spelling, (char)(name[i] == ' ' ? '_' :
					      name[i] == ';' ? ':' :
							       name[i]));

	int id = outbuf__string(spelling) ? string_pool__add(&matcher->names, spelling->data) : -1;

	if (id < 0 || array__resize(&matcher->rows, matcher->names.nr))
		return NULL;
	return &matcher->rows.at[id];
}

/* The length of NAME in "NAME-PID" or "NAME-PID/TID", else of all of it. */
static size_t stem_length(const char *name)
{
	const char *dash = strrchr(name, '-');
	const char *end = dash ? dash + 1 + strspn(dash + 1, DIGITS "?") : NULL;

	if (!end || end == dash + 1 || (*end && (*end != '/' || end[1 + strspn(end + 1, DIGITS)])))
		return strlen(name);
	return dash - name;
}

static bool has_threads(const struct profile *profile)
{
	return profile->threads.nr > 1;
}

/* The function of a stack that is one frame deep, else NULL. */
static struct function *root_function(const struct profile *profile, const struct stack *stack)
{
	const struct frame *frame =
		&profile->frames.at[profile->locations.at[stack->location].frame];

	return stack->parent || !frame->function ? NULL : &profile->functions.at[frame->function];
}

enum pass {
	FIND_NAMES,
	FIND_STEMS,
	CUT_TO_STEMS,
};

static int visit_root(struct matcher *matcher, enum pass pass, enum side side,
		      struct function *function)
{
	struct profile *profile = matcher->sides[side];
	const char *name = profile__text(profile, function->name);
	struct root_name *row = row_of(matcher, name, strlen(name));
	size_t length = stem_length(name);

	if (!row)
		return -ENOMEM;
	row->exists[side] = true;
	if (pass == FIND_NAMES || row->exists[!side] || !length || !name[length])
		return 0;
	row = row_of(matcher, name, length);
	if (!row)
		return -ENOMEM;
	row->is_stem[side] = true;
	if (pass == FIND_STEMS || !row->is_stem[!side])
		return 0;

	int stem = string_pool__add_bytes(&profile->strings, name, length);

	function->name = stem < 0 ? function->name : (string_id)stem;
	return stem < 0 ? stem : 0;
}

/* In folded text on both sides, "gzip-12" and "gzip-34" become "gzip". */
static int cut_pids(struct matcher *matcher)
{
	for (enum pass pass = FIND_NAMES; pass <= CUT_TO_STEMS; pass++) {
		for (enum side side = 0; side < NR_SIDES; side++) {
			array__for_each(stack, &matcher->sides[side]->stacks) {
				struct function *root = root_function(matcher->sides[side], stack);

				if (root && visit_root(matcher, pass, side, root))
					return -ENOMEM;
			}
		}
	}
	return 0;
}

static int count_threads(struct matcher *matcher, enum side side)
{
	const struct profile *profile = matcher->sides[side];
	u64 *counts = calloc(profile->threads.nr, sizeof(*counts));
	int err = counts ? 0 : -ENOMEM;

	for (u32 i = 0; !err && i < profile->totals.nr; i++)
		counts[profile->totals.at[i].thread] += profile->totals.at[i].count;
	for (thread_id id = 1; !err && id < profile->threads.nr; id++) {
		const char *name = profile__text(profile, profile->threads.at[id].name);
		struct root_name *row = row_of(matcher, name, strlen(name));

		if (!row) {
			err = -ENOMEM;
			break;
		}
		row->exists[side] = true;
		row->count[side] += counts[id];
		row->thread = name;
	}
	free(counts);
	return err;
}

/* The thread that a root frame of folded text stands for: 0 for none, or -ENOMEM. */
static int thread_of(struct matcher *matcher, enum side side, const struct function *root)
{
	const char *name = profile__text(matcher->sides[side], root->name);
	struct root_name *row = row_of(matcher, name, strlen(name));

	if (row && !row->thread)
		row = row_of(matcher, name, stem_length(name));
	if (!row)
		return -ENOMEM;
	return row->thread ? profile__thread(matcher->sides[side], -1, -1, row->thread) : 0;
}

/* Folded text has its threads as frames. Those that the other side knows become threads. */
static int lift_threads(struct matcher *matcher, enum side side)
{
	struct profile *profile = matcher->sides[side];
	struct stack *stacks = profile->stacks.at;
	thread_id *threads = calloc(profile->stacks.nr, sizeof(*threads));
	int thread = threads ? 0 : -ENOMEM;

	for (stack_id id = 1; thread >= 0 && id < profile->stacks.nr; id++) {
		const struct function *root = root_function(profile, &stacks[id]);

		thread = root ? thread_of(matcher, side, root) : (int)threads[stacks[id].parent];
		threads[id] = thread;
		if (root && thread)
			stacks[id].location = 0;
	}
	for (u32 i = 0; thread >= 0 && i < profile->totals.nr; i++) {
		struct total *total = &profile->totals.at[i];

		total->thread = threads[total->stack];
	}
	free(threads);
	return thread < 0 ? thread : profile__prune(profile);
}

/* The name that has most of the samples of @side, if the other side lacks it. */
static const char *main_stranger(const struct matcher *matcher, enum side side)
{
	u64 all = 0;

	array__for_each(total, &matcher->sides[side]->totals)
		all += total->count;
	array__for_each(row, &matcher->rows) {
		if (row->count[side] > all / 2 && !row->exists[!side])
			return row->thread;
	}
	return NULL;
}

/* Two builds of a program are often two files, and so have two names. */
static int pair_programs(struct matcher *matcher)
{
	const char *old = main_stranger(matcher, BEFORE), *new = main_stranger(matcher, AFTER);
	struct profile *before = matcher->sides[BEFORE];

	if (!old || !new)
		return 0;

	int name = profile__string(before, new);

	if (name < 0)
		return name;
	for (thread_id id = 1; id < before->threads.nr; id++) {
		if (profile__text(before, before->threads.at[id].name) == old)
			before->threads.at[id].name = name;
	}
	return profile__noticef(before, "diff", 0, 0, "",
				"the threads named '%s' before are compared with '%s' after", old,
				new);
}

/* Ids stay only where both sides have them, as in two recordings of one server. */
static int forget_ids(struct profile *sides[NR_SIDES])
{
	struct sighting {
		s32 pid, tid;
		bool seen[NR_SIDES];
	};
	TABLE(struct sighting) ids = {};
	int id = 0;

	for (u32 pass = 0; pass < 2 * NR_SIDES; pass++) {
		enum side side = pass % NR_SIDES;

		for (u32 i = 1; id >= 0 && i < sides[side]->threads.nr; i++) {
			struct thread *thread = &sides[side]->threads.at[i];
			struct sighting key = { thread->pid, thread->tid, {} };

			id = table__intern(&ids, &key, offsetof(struct sighting, seen));
			if (id < 0)
				break;
			ids.at[id].seen[side] = true;
			if (pass >= NR_SIDES && !ids.at[id].seen[!side])
				thread->pid = thread->tid = -1;
		}
	}
	table__exit(&ids);
	return id < 0 ? id : 0;
}

int diff__match_roots(struct profile *sides[NR_SIDES])
{
	struct matcher matcher CLEANUP(matcher__exit) = { sides, .spelling.fd = OUTBUF_MEMORY };

	if (!has_threads(sides[BEFORE]) && !has_threads(sides[AFTER]))
		return cut_pids(&matcher);
	if (count_threads(&matcher, BEFORE) || count_threads(&matcher, AFTER))
		return -ENOMEM;
	for (enum side side = 0; side < NR_SIDES; side++) {
		if (!has_threads(sides[side]))
			return lift_threads(&matcher, side) ?: forget_ids(sides);
	}
	return pair_programs(&matcher) ?: forget_ids(sides);
}

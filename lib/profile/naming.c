// SPDX-License-Identifier: GPL-2.0-only
#include "profile/naming.h"

#include <inttypes.h>

static const struct named_frame end_of_list = { .name = NAMING_END };

int naming__init(struct naming *naming, const struct profile *profile, const struct view *view,
		 u32 flags)
{
	*naming = (struct naming){
		.profile = profile,
		.view = view,
		.flags = flags,
		.location_lists = calloc(profile->locations.nr, sizeof(u32)),
		.function_names = calloc(profile->functions.nr, sizeof(u32)),
		.spelling.fd = OUTBUF_MEMORY,
	};
	if (!naming->location_lists || !naming->function_names ||
	    array__push(&naming->lists, end_of_list) < 0)
		return -ENOMEM;
	return 0;
}

void naming__exit(struct naming *naming)
{
	string_pool__exit(&naming->names);
	array__exit(&naming->lists);
	free(naming->location_lists);
	free(naming->function_names);
	table__exit(&naming->by_thread);
	table__exit(&naming->by_names);
	outbuf__exit(&naming->spelling);
}

void frame_list__reverse(frame_list *list, u32 from)
{
	for (u32 end = list->nr; from + 1 < end; from++, end--) {
		struct named_frame frame = list->at[from];

		list->at[from] = list->at[end - 1];
		list->at[end - 1] = frame;
	}
}

/* Interns what has been spelled, and starts afresh. */
static int take_spelling(struct naming *naming, bool is_thread)
{
	struct outbuf *spelling = &naming->spelling;

	if (!outbuf__string(spelling))
		return -ENOMEM;
	if (naming->flags & NAMING_FOLDED) {
		for (char *at = spelling->data; (at = strpbrk(at, ";\n\r ")); at++)
			*at = (char)(*at == ';' ? ':' : is_thread ? '_' : ' ');
	}

	int name = string_pool__add_bytes(&naming->names, spelling->data, spelling->length);

	spelling->length = 0;
	return name;
}

/* Whether @name has the file and line of @frame already, as that of a script's function may. */
static bool names_its_place(const struct profile *profile, const struct frame *frame,
			    const char *name)
{
	const char *file = profile__text(profile, frame->file), *rest = strstr(name, file);

	if (!rest)
		return false;
	rest += strlen(file);
	return *rest == ':' ? strtoul(rest + 1, NULL, 10) == frame->line : !*rest && !frame->line;
}

static int name_frame(struct naming *naming, const struct location *location,
		      const struct frame *frame, enum image_kind kind)
{
	const struct profile *profile = naming->profile;
	const struct function *function = &profile->functions.at[frame->function];
	const char *text = profile__text(profile, function->name);
	bool with_line =
		naming->view->srcline && frame->file && !names_its_place(profile, frame, text);
	bool with_address = naming->view->addrs && (function->flags & FUNCTION_UNNAMED) && *text &&
			    text[strlen(text) - 1] == ']';
	u32 *memo = with_line || with_address ? NULL : &naming->function_names[frame->function];
	struct outbuf *out = &naming->spelling;

	if (memo && *memo)
		return (int)*memo - 1;
	if (with_address) {
		outbuf__write(out, text, strlen(text) - 1);
		outbuf__printf(out, " <%" PRIx64 ">]",
			       location->offset + !!(location->flags & LOCATION_RETURN));
	} else {
		outbuf__puts(out, text);
	}
	if (with_line) {
		const char *file = profile__text(profile, frame->file), *slash = strrchr(file, '/');

		outbuf__printf(out, ":%s:%u", slash ? slash + 1 : file, frame->line);
	}
	if (kind == IMAGE_KERNEL && (naming->flags & NAMING_MARK_KERNEL))
		outbuf__puts(out, "_[k]");
	if (kind == IMAGE_JIT && (naming->flags & NAMING_MARK_JIT))
		outbuf__puts(out, "_[j]");
	if (function->flags & FUNCTION_WAKER && naming->flags & NAMING_MARK_KERNEL &&
	    naming->flags & NAMING_MARK_JIT)
		outbuf__puts(out, "_[w]");

	int name = take_spelling(naming, false);

	if (memo && name >= 0)
		*memo = name + 1;
	return name;
}

int naming__new_location(struct naming *naming, location_id id)
{
	const struct profile *profile = naming->profile;
	const struct location *location = &profile->locations.at[id];
	u32 start = naming->lists.nr;

	for (frame_id at = location->frame; at; at = profile->frames.at[at].outer) {
		const struct frame *frame = &profile->frames.at[at];
		u8 kind = profile->images.at[profile->functions.at[frame->function].image].kind;

		if (frame->inlined && naming->view->no_inline)
			continue;

		int name = name_frame(naming, location, frame, kind);
		struct named_frame named = { name, at, kind, frame->inlined };

		if (name < 0 || array__push(&naming->lists, named) < 0)
			return -ENOMEM;
	}
	frame_list__reverse(&naming->lists, start);
	if (array__push(&naming->lists, end_of_list) < 0)
		return -ENOMEM;
	naming->location_lists[id] = start;
	return (int)start;
}

static void spell_id(struct outbuf *out, char separator, s32 id)
{
	outbuf__putc(out, separator);
	if (id < 0)
		outbuf__putc(out, '?');
	else
		outbuf__decimal(out, id);
}

/* Returns -ENOENT if @total has no such root frame. */
static int name_root(struct naming *naming, const struct root *root, const struct total *total)
{
	const struct thread *thread = &naming->profile->threads.at[total->thread];
	struct outbuf *out = &naming->spelling;

	if (root->kind == ROOT_LABEL) {
		const char *value = profile__label(naming->profile, total->labels, root->label);

		if (!value)
			return -ENOENT;
		if (!strcmp(root->label, LABEL_CPU))
			outbuf__puts(out, "cpu");
		else if (!strncmp(root->label, LABEL_FIELD, strlen(LABEL_FIELD)))
			outbuf__printf(out, "%s=", root->label + strlen(LABEL_FIELD));
		outbuf__puts(out, value);
		return take_spelling(naming, false);
	}
	if (!total->thread || (root->kind == ROOT_COMM && !thread->name))
		return -ENOENT;
	outbuf__puts(out, profile__text(naming->profile, thread->name));
	if (root->kind != ROOT_COMM)
		spell_id(out, '-', thread->pid);
	if (root->kind == ROOT_TID)
		spell_id(out, '/', thread->tid);
	return take_spelling(naming, true);
}

static int list_roots(struct naming *naming, const struct total *total)
{
	struct naming_memo memo = { .list = naming->lists.nr };
	u32 nr = 0;

	for (u32 i = 0; i < naming->view->nr_roots; i++) {
		int name = name_root(naming, &naming->view->roots[i], total);

		if (name >= 0)
			memo.key[nr++] = name + 1;
		else if (name != -ENOENT)
			return name;
	}

	int id = table__intern(&naming->by_names, &memo, sizeof(memo.key));

	if (id < 0 || array__reserve(&naming->lists, nr + 1))
		return -ENOMEM;
	if (naming->by_names.at[id].list == naming->lists.nr) {
		for (u32 i = 0; i < nr; i++)
			naming->lists.at[naming->lists.nr++] =
				(struct named_frame){ .name = memo.key[i] - 1, .kind = KIND_ROOT };
		naming->lists.at[naming->lists.nr++] = end_of_list;
	}
	return (int)naming->by_names.at[id].list;
}

int naming__roots(struct naming *naming, const struct total *total)
{
	struct naming_memo memo = { .key = { total->thread, total->labels } };
	int id = table__intern(&naming->by_thread, &memo, 2 * sizeof(u32));

	if (id < 0)
		return id;
	if (!naming->by_thread.at[id].list) {
		int list = list_roots(naming, total);

		if (list < 0)
			return list;
		naming->by_thread.at[id].list = list;
	}
	return (int)naming->by_thread.at[id].list;
}

/* Appends the frames of @list, innermost first. */
static int append_backwards(const struct naming *naming, int list, frame_list *path)
{
	u32 start = path->nr;

	if (list < 0)
		return list;
	for (; naming->lists.at[list].name != NAMING_END; list++) {
		if (array__push(path, naming->lists.at[list]) < 0)
			return -ENOMEM;
	}
	frame_list__reverse(path, start);
	return 0;
}

int naming__path(struct naming *naming, const struct total *total, frame_list *path)
{
	const struct stack *stacks = naming->profile->stacks.at;

	path->nr = 0;
	for (stack_id at = total->stack; at; at = stacks[at].parent) {
		if (append_backwards(naming, naming__location(naming, stacks[at].location), path))
			return -ENOMEM;
	}
	if (append_backwards(naming, naming__roots(naming, total), path))
		return -ENOMEM;
	frame_list__reverse(path, 0);
	return 0;
}

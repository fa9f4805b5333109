// SPDX-License-Identifier: GPL-2.0-only
#include "profile/view.h"

#include "base/text.h"

#define MODIFIERS "ukhpPGHSDIWebRX"

enum likeness {
	UNLIKE,
	LIKE,
	SAME,
};

/* The length of the first @length bytes of @name without a last ":ppp". */
static size_t without_modifiers(const char *name, size_t length)
{
	const char *colon = memrchr(name, ':', length);

	if (colon && colon + 1 + strspn(colon + 1, MODIFIERS) == name + length)
		return colon - name;
	return length;
}

/* Finds "cycles" in "cycles:u", "cpu_core/cycles/u" and "cycles/period=9/". Returns its length. */
static size_t bare_name(const char **name)
{
	const char *slash = strchr(*name, '/');

	if (slash && strchr(slash + 1, '/')) {
		size_t term = strcspn(slash + 1, ",=/");

		if (term && slash[1 + term] != '=') {
			*name = slash + 1;
			return without_modifiers(*name, term);
		}
		/* Only its terms tell one raw event from another. */
		return strstr(slash, "event=") ? (size_t)(strrchr(slash, '/') + 1 - *name) :
						 (size_t)(slash - *name);
	}
	return without_modifiers(*name, strlen(*name));
}

bool view__alike_events(const char *a, const char *b)
{
	size_t length = bare_name(&a);

	return length == bare_name(&b) && !memcmp(a, b, length);
}

static enum likeness likeness(const char *wanted, const char *name)
{
	if (!wanted || !strcmp(wanted, name))
		return SAME;

	const char *bare = wanted;
	size_t length = bare_name(&bare);

	/* "cycles:k" does not ask for "cycles:u". */
	return bare[length] != ':' && view__alike_events(wanted, name) ? LIKE : UNLIKE;
}

/* The samples of each event, in an array to free. Unless @exact, only whether there are any. */
static u64 *count_samples(const struct profile *profile, bool exact)
{
	u64 *counts = calloc(profile->events.nr + 1, sizeof(*counts));
	u32 seen = 0;

	if (!counts)
		return NULL;
	array__for_each(total, &profile->totals) {
		seen += !counts[total->event];
		counts[total->event] = saturating_add(counts[total->event], total->count ?: 1);
		if (!exact && seen == profile->events.nr)
			break;
	}
	return counts;
}

static void list_item(struct outbuf *list, const char *item)
{
	outbuf__puts(list, list->length ? ", " : "");
	text__put_printable(list, *item ? item : "(unnamed)");
}

/* Lists each name but @except once, and sets *@samples to theirs. Returns 0 or -ENOMEM. */
static int list_events(const struct profile *profile, const u64 *counts, const struct event *except,
		       struct outbuf *list, u64 *samples)
{
	bool *listed = calloc(profile->strings.nr, sizeof(*listed));

	if (!listed)
		return -ENOMEM;
	if (except)
		listed[except->name] = true;
	*samples = 0;
	for (event_id i = 0; i < profile->events.nr; i++) {
		string_id name = profile->events.at[i].name;

		if (!counts[i] || listed[name])
			continue;
		listed[name] = true;
		list_item(list, profile__text(profile, name));
		*samples = saturating_add(*samples, counts[i]);
	}
	free(listed);
	return outbuf__string(list) ? 0 : -ENOMEM;
}

static int refuse_event(const struct view *view, const struct profile *profile, const u64 *counts,
			const char *problem, struct error *error)
{
	struct outbuf list CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	u64 samples;

	if (list_events(profile, counts, NULL, &list, &samples))
		return -ENOMEM;
	if (!samples)
		return error__set(error, -ENODATA, "no samples");
	return error__set(error, -ENOENT, "%s '%s'; the events with samples are: %s", problem,
			  view->event, list.data);
}

static int refuse_weight(const struct view *view, const struct profile *profile, event_id id,
			 struct error *error)
{
	struct outbuf list CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	list_item(&list, "samples");
	array__for_each(event, &profile->events) {
		if (event->name == profile->events.at[id].name)
			list_item(&list, profile__text(profile, event->measure));
	}
	return error__set(error, -ENOENT, "the samples have no weight '%s'; the choices are: %s",
			  view->weight, outbuf__string(&list) ?: "");
}

static int choose(const struct view *view, const struct profile *profile, const u64 *counts,
		  struct error *error)
{
	const struct event *events = profile->events.at;
	enum likeness best = UNLIKE;
	bool ambiguous = false;
	event_id first = 0;

	for (event_id i = 0; i < profile->events.nr; i++) {
		enum likeness how = likeness(view->event, profile__text(profile, events[i].name));

		if (!counts[i] || how < best)
			continue;
		if (how > best)
			first = i;
		ambiguous = how == LIKE && (ambiguous || events[i].name != events[first].name);
		best = how;
	}
	if (best == UNLIKE || ambiguous)
		return refuse_event(view, profile, counts,
				    best ? "several events match" : "no samples of event", error);

	bool any_measure = !view->weight || view__counts_samples(view);
	const char *measure = any_measure ? MEASURE_PERIOD : view->weight;

	for (event_id i = first; i < profile->events.nr; i++) {
		if (counts[i] &&
		    (events[i].name == events[first].name || (!view->event && !any_measure)) &&
		    !strcmp(profile__text(profile, events[i].measure), measure))
			return (int)i;
	}
	return any_measure ? (int)first : refuse_weight(view, profile, first, error);
}

int view__event(const struct view *view, const struct profile *profile, struct error *error)
{
	u64 *counts = count_samples(profile, false);
	int id = counts ? choose(view, profile, counts, error) : -ENOMEM;

	free(counts);
	return id;
}

static int notice_others(struct profile *profile, const u64 *counts, event_id shown)
{
	struct outbuf others CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	string_id name = profile->events.at[shown].name;
	u64 left_out;

	if (list_events(profile, counts, &profile->events.at[shown], &others, &left_out))
		return -ENOMEM;
	if (!left_out)
		return 0;
	return profile__noticef(
		profile, "events", left_out, saturating_add(left_out, counts[shown]),
		"Choose an event with --event NAME.",
		"of the samples are left out: this output holds %s, and not %s",
		name ? profile__text(profile, name) : "the folded text", others.data);
}

int view__only_event(const struct view *view, struct profile *profile, struct error *error)
{
	int id = view__event(view, profile, error);

	if (id < 0 || view->event || profile->events.nr == 1)
		return id;

	u64 *counts = count_samples(profile, true);
	int err = counts ? notice_others(profile, counts, id) : -ENOMEM;

	free(counts);
	return err ?: id;
}

static int notice_root(struct profile *profile, event_id event, const char *key)
{
	u64 part = 0, whole = 0;

	array__for_each(total, &profile->totals) {
		if (total->event != event)
			continue;
		whole = saturating_add(whole, total->count);
		if (!profile__label(profile, total->labels, key))
			part = saturating_add(part, total->count);
	}
	if (!part)
		return 0;
	return profile__noticef(profile, "roots", part, whole,
				"Give that option to perf flame when it first reads them.",
				"of the samples get no root frame from --by %s, which they lack",
				key);
}

void view__drop_notices(struct profile *profile, const char *kind)
{
	u32 nr = 0;

	array__for_each(notice, &profile->notices) {
		if (strcmp(profile__text(profile, notice->kind), kind) != 0)
			profile->notices.at[nr++] = *notice;
	}
	profile->notices.nr = nr;
}

int view__notice_roots(const struct view *view, struct profile *profile, event_id event)
{
	bool cpus_told = false;

	view__drop_notices(profile, "roots");
	array__for_each(notice, &profile->notices)
		cpus_told |= !strcmp(profile__text(profile, notice->kind), LABEL_CPU);
	for (const struct root *root = view->roots; root < view->roots + view->nr_roots; root++) {
		if (root->kind != ROOT_LABEL || (cpus_told && !strcmp(root->label, LABEL_CPU)))
			continue;
		if (notice_root(profile, event, root->label))
			return -ENOMEM;
	}
	return 0;
}

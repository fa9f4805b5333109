// SPDX-License-Identifier: GPL-2.0-only
#include "profile/merge_facts.h"

#include "base/outbuf.h"

#define SEPARATOR "; "
#define AND_MORE SEPARATOR "..."
#define LONG_LIST 120

static bool is_listed(const char *list, const char *value)
{
	size_t length = strlen(value);

	for (const char *at = list;; at += strlen(SEPARATOR)) {
		if (!strncmp(at, value, length) &&
		    (!at[length] || !strncmp(at + length, SEPARATOR, strlen(SEPARATOR))))
			return true;
		at = strstr(at, SEPARATOR);
		if (!at)
			return false;
	}
}

static int merge_fact(struct profile *into, const struct profile *from, const char *key,
		      const char *value)
{
	struct outbuf list CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	const char *known = profile__get(into, &into->facts, key);
	bool is_date = !strcmp(key, FACT_DATE);
	u64 ours, theirs;

	if (is_date || !strcmp(key, FACT_DURATION)) {
		if (profile__number(into, key, &ours) &&
		    (!profile__number(from, key, &theirs) || is_date == (ours < theirs)))
			return 0;
	} else if (known) {
		if (is_listed(known, value) || strstr(known, AND_MORE))
			return 0;
		outbuf__puts(&list, known);
		if (list.length > LONG_LIST)
			outbuf__puts(&list, AND_MORE);
		else
			outbuf__printf(&list, SEPARATOR "%s", value);
		value = outbuf__string(&list);
	}
	return !value || profile__set(into, &into->facts, key, value) < 0 ? -ENOMEM : 0;
}

int profile__merge_facts(struct profile *into, const struct profile *from)
{
	array__for_each(fact, &from->facts) {
		if (merge_fact(into, from, profile__text(from, fact->key),
			       profile__text(from, fact->value)))
			return -ENOMEM;
	}
	return 0;
}

int profile__merge_settings(struct profile *into, const struct profile *from)
{
	if (into->totals.nr || into->settings.nr)
		return 0;
	array__for_each(setting, &from->settings) {
		if (profile__set(into, &into->settings, profile__text(from, setting->key),
				 profile__text(from, setting->value)) < 0)
			return -ENOMEM;
	}
	return 0;
}

/* Shrinks the share of a notice on a profile of @samples, as @others without its flaw join them. */
static void dilute(struct notice *notice, double samples, double others)
{
	double more = samples ? (double)notice->whole * others / samples + 0.5 : 0;

	notice->whole = saturating_add(notice->whole, more < 0x1p64 ? (u64)more : UINT64_MAX);
}

/* Equal notices have equal wording. The key is laid out as the start of a struct notice. */
struct wording {
	string_id kind, cause, remedy;
	bool shared; /* both profiles have it; not in the key */
};

int profile__merge_notices(struct profile *into, const struct profile *from, double ours,
			   double theirs)
{
	TABLE(struct wording) known = {};
	int err = array__resize(&known, into->notices.nr);

	for (u32 i = 0; i < known.nr; i++) {
		const struct notice *old = &into->notices.at[i];

		known.at[i] = (struct wording){ old->kind, old->cause, old->remedy, false };
	}
	for (u32 i = 0; !err && i < from->notices.nr; i++) {
		const struct notice *notice = &from->notices.at[i];
		int id = profile__notice(into, profile__text(from, notice->kind), notice->part,
					 notice->whole, profile__text(from, notice->cause),
					 profile__text(from, notice->remedy));
		int old = id < 0 ? id :
				   table__find(&known, &into->notices.at[id],
					       offsetof(struct wording, shared));

		if (old == -ENOENT) {
			dilute(&into->notices.at[id], theirs, ours);
		} else if (old >= 0) {
			struct notice *sum = &into->notices.at[old];

			sum->part = saturating_add(sum->part, notice->part);
			sum->whole = saturating_add(sum->whole, notice->whole);
			known.at[old].shared = true;
			into->notices.nr--;
		} else {
			err = old;
		}
	}
	for (u32 i = 0; i < known.nr; i++) {
		if (!known.at[i].shared)
			dilute(&into->notices.at[i], ours, theirs);
	}
	table__exit(&known);
	return err;
}

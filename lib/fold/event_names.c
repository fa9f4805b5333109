// SPDX-License-Identifier: GPL-2.0-only
#include "fold/event_names.h"

#include "input/perf_names.h"

/* Valid until the next call. NULL when out of memory. */
static struct name_use *use_of(struct event_names *names, const char *name)
{
	int id = name ? string_pool__add(&names->pool, name) : -ENOMEM;

	return id < 0 || array__resize(&names->uses, names->pool.nr) ? NULL : &names->uses.at[id];
}

/* An event that was recorded twice, as in two groups, must not count double: it is "cycles#2". */
static const char *claim_name(struct event_names *names, const char *wanted)
{
	struct outbuf name CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct name_use *use = use_of(names, wanted);

	outbuf__puts(&name, wanted);
	for (u32 number = 2; use && use->taken; number++) {
		name.length = strlen(wanted);
		outbuf__printf(&name, "#%u", number);
		use = use_of(names, outbuf__string(&name));
	}
	if (!use)
		return NULL;
	use->taken = true;
	return string_pool__text(&names->pool, use - names->uses.at);
}

const char *event_names__claim(struct event_names *names, const char *perfs, bool *hybrid)
{
	struct outbuf shared CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct outbuf key CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct name_use *use = use_of(names, perfs);

	perf_names__write_event(perfs, &shared);
	if (!use || !outbuf__string(&shared))
		return NULL;
	*hybrid = !use->nr_evsels++ && strcmp(shared.data, perfs) != 0;
	if (!*hybrid)
		return claim_name(names, perfs);

	/* The kinds of core may differ in precision, as with "perf mem". */
	bool in_modifiers = false;

	outbuf__putc(&key, '/');
	for (const char *at = shared.data; *at; at++) {
		in_modifiers |= *at == ':';
		if (!in_modifiers || !strchr(":pP", *at))
			outbuf__putc(&key, *at);
	}
	use = use_of(names, outbuf__string(&key));
	if (!use || use->event)
		return use ? use->event : NULL;

	size_t id = use - names->uses.at;
	const char *name = claim_name(names, shared.data);

	names->uses.at[id].event = name;
	return name;
}

void event_names__exit(struct event_names *names)
{
	string_pool__exit(&names->pool);
	array__exit(&names->uses);
}

// SPDX-License-Identifier: GPL-2.0-only
/* Which options count for a result: those that suit its format, and those stored in a profile. */
#include "options/row.h"

static const struct given *last_given(const struct options *options, const struct option_row *row)
{
	const struct given *last = NULL;

	array__for_each(given, &options->given) {
		if (given->row == row)
			last = given;
	}
	return last;
}

static bool has_effect(const struct option_row *row, const struct output_format *format)
{
	bool of_picture = row->offset - offsetof(struct options, picture) < sizeof(struct picture);

	return (of_picture ? format->flags & FORMAT_PICTURE : !(row->flags & OPTION_FEW_FORMATS)) ||
	       output_format__takes(format, row->name);
}

int options__list_unused(const struct options *options, const struct output_format *format,
			 pattern_list *names)
{
	array__for_each(given, &options->given) {
		if (given == last_given(options, given->row) && !given->negated &&
		    !has_effect(given->row, format) && array__push(names, given->row->name) < 0)
			return -ENOMEM;
	}
	return 0;
}

/* Applies a stored value, unless it is one that this release cannot draw. */
static int adopt(struct options *options, const struct option_row *row, const char *value)
{
	struct picture before = options->picture;
	/* Filters and comparisons replace the profile's strings. */
	struct given given = { .row = row, .value = options__printf(options, "%s", value) };
	struct error unused;
	int err = given.value ? options__apply(options, given, &unused) : -ENOMEM;

	if (!err)
		err = picture__check(&options->picture, &unused);
	if (err)
		options->picture = before;
	return err;
}

/* Whether the stored value of @row cannot go with the options that were given. */
static bool is_outdated(const struct options *options, const struct option_row *row,
			bool same_event)
{
	if (row->offset == offsetof(struct options, picture.flamechart))
		return options->diff.baselines.nr || !options->timeline;
	return row->offset == offsetof(struct options, view.weight) && !same_event;
}

static int settle(struct options *options, struct profile *profile, const pair_list *stored)
{
	const char *stored_event = profile__get(profile, stored, "event");
	bool same_event = !options->view.event ||
			  (stored_event && !strcmp(stored_event, options->view.event));

	/* In the table's order, so that the order of the arguments changes no byte. */
	for (const struct option_row *row = option_rows; row->help; row++) {
		if (!(row->flags & OPTION_STORED))
			continue;

		const struct given *given = last_given(options, row);
		const char *value = profile__get(profile, stored, row->name);

		if (given) {
			value = given->negated ? NULL : given->value ?: "";
		} else if (is_outdated(options, row, same_event)) {
			continue;
		} else if (value) {
			int err = adopt(options, row, value);

			if (err == -ENOMEM)
				return err;
			if (err)
				continue;
		}
		/* In a picture they are one, and the viewer knows only this name. */
		if (value && row->offset == offsetof(struct options, picture.sort) &&
		    !strcmp(value, "total"))
			value = "weight";
		if (value && profile__set(profile, &profile->settings, row->name, value) < 0)
			return -ENOMEM;
	}
	return 0;
}

int opening_view__init(struct opening_view *opening, const struct options *options,
		       struct profile *profile)
{
	struct options copy = *options;
	pair_list stored = profile->settings;

	copy.arena = (struct arena){};
	profile->settings = (pair_list){};

	int err = settle(&copy, profile, &stored);

	*opening = (struct opening_view){ copy.view, copy.picture, copy.arena };
	array__exit(&stored);
	return err;
}

void opening_view__exit(struct opening_view *opening)
{
	arena__exit(&opening->strings);
}

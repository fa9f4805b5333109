// SPDX-License-Identifier: GPL-2.0-only
#include "output/text/verdict.h"

#include "output/label.h"
#include "output/number.h"
#include "output/text/report.h"

#define NOTICE_KIND "total"
#define MAX_NAMED 5
#define NAME_WIDTH 100
#define NEARLY_ALL 0.99

int verdict__notice_total(struct profile *profile, const struct view *view, struct error *error)
{
	struct outbuf text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct report report CLEANUP(report__exit) = {};

	view__drop_notices(profile, NOTICE_KIND);
	if (!profile__is_comparison(profile) || view->no_normalize)
		return 0;

	int err = report__init(&report, profile, view, view__event(view, profile, error));

	if (err || !report.comparison.normalized || !report.whole.unscaled.significant)
		return err;
	report__put_change(&report, &report.whole, &text);
	if (!outbuf__string(&text))
		return -ENOMEM;
	return profile__noticef(profile, NOTICE_KIND, 0, 0,
				"If both did the same work, compare with --no-normalize.",
				"Shares hide that the total went from %s", text.data);
}

static double growth_of(const struct figures *figures)
{
	const struct change *change = &figures->unscaled;

	return change->significant ? change->after - change->before : 0;
}

/* The cause comes before its callers: first by what grew in itself, then the lightest. */
static int compare_causes(const void *left, const void *right)
{
	const struct report_row *a = left, *b = right;
	double x = growth_of(&a->of[SELF]), y = growth_of(&b->of[SELF]);

	if (x <= 0 && y <= 0) {
		x = -a->of[TOTAL].unscaled.after;
		y = -b->of[TOTAL].unscaled.after;
	}
	return (x < y) - (x > y) ?: strcmp(a->name, b->name);
}

/* Such as main: beside the total, it says nothing. */
static bool repeats_total(const struct report *report, const struct report_row *row)
{
	return growth_of(&row->of[SELF]) <= 0 &&
	       row->of[TOTAL].unscaled.before >= NEARLY_ALL * report->whole.unscaled.before &&
	       row->of[TOTAL].unscaled.after >= NEARLY_ALL * report->whole.unscaled.after;
}

static void put_line(const struct report *report, const char *name, const struct figures *figures,
		     struct outbuf *out)
{
	outbuf__puts(out, "  ");
	label__put_cut(out, name, NAME_WIDTH);
	outbuf__putc(out, ' ');
	report__put_change(report, figures, out);
	outbuf__putc(out, '\n');
}

int verdict__put_growth(const struct profile *profile, const struct view *view, double percent,
			struct outbuf *out, struct error *error)
{
	struct report report CLEANUP(report__exit);
	int err = report__init(&report, profile, view, view__event(view, profile, error)) ?:
			  report__list(&report, NULL);

	if (err)
		return err;

	double limit = report.whole.unscaled.before * percent / 100;
	bool total_grew = growth_of(&report.whole) > limit;
	u32 nr = 0;

	for (u32 i = 0; i < report.nr_functions; i++) {
		const struct report_row *row = &report.rows.at[i];

		if (growth_of(&row->of[TOTAL]) > limit &&
		    !(total_grew && repeats_total(&report, row)))
			report.rows.at[nr++] = *row;
	}
	if (!nr && !total_grew)
		return 0;
	report.rows.nr = nr;
	array__sort(&report.rows, compare_causes);
	outbuf__puts(out, "grew by more than ");
	number__put_rounded(out, percent, 3);
	outbuf__puts(out, "% of the baseline's total:\n");
	for (u32 i = 0; i < nr && i < MAX_NAMED; i++)
		put_line(&report, report.rows.at[i].name, &report.rows.at[i].of[TOTAL], out);
	if (nr > MAX_NAMED)
		outbuf__printf(out, "  and %u more\n", nr - MAX_NAMED);
	if (total_grew)
		put_line(&report, "the total", &report.whole, out);
	return out->error;
}

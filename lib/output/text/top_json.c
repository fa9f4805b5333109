// SPDX-License-Identifier: GPL-2.0-only
/* All of top's table, for scripts. Documentation/text.txt has the schema. */
#include <math.h>

#include "output/json.h"
#include "output/notice.h"
#include "output/number.h"
#include "output/text/report.h"
#include "output/writers.h"

#define SCHEMA_VERSION 1
#define RATIO_DECIMALS 6

/* With no help from printf(), which follows perf's locale. */
static void put_ratio(struct outbuf *out, const char *before, double ratio)
{
	double scaled = round(fabs(ratio) * pow(10, RATIO_DECIMALS));

	outbuf__puts(out, before);
	outbuf__puts(out, ratio < 0 && scaled > 0 ? "-" : "");
	number__put_scaled(out, scaled < 0x1p64 ? (u64)scaled : UINT64_MAX, RATIO_DECIMALS, false);
}

static void put_flag(struct outbuf *out, const char *before, bool flag)
{
	outbuf__puts(out, before);
	outbuf__puts(out, flag ? "true" : "false");
}

static void put_amount(const struct report *report, struct amount amount, double shown,
		       struct outbuf *out)
{
	json__number(out, "\"samples\":", amount.count);
	outbuf__puts(out, ",\"weight\":");
	number__put_scaled(out, amount.weight, report->metric.decimals, false);
	put_ratio(out, ",\"share\":", comparison__share(&report->comparison, shown));
}

static void put_figures(const struct report *report, const char *before,
			const struct figures *figures, struct outbuf *out)
{
	const struct change *shown = &figures->shown, *unscaled = &figures->unscaled;

	outbuf__puts(out, before);
	outbuf__putc(out, '{');
	put_amount(report, figures->amounts[AFTER], shown->after, out);
	if (report->comparison.exists) {
		outbuf__puts(out, ",\"before\":{");
		put_amount(report, report__before(report, figures), shown->before, out);
		if (unscaled->before > 0)
			put_ratio(out, "},\"change\":", unscaled->after / unscaled->before - 1);
		else
			outbuf__puts(out, "},\"change\":null");
		put_flag(out, ",\"significant\":", unscaled->significant);
		put_ratio(out, ",\"share_change\":",
			  comparison__share(&report->comparison, shown->after - shown->before));
		put_flag(out, ",\"share_significant\":", shown->significant);
	}
	outbuf__putc(out, '}');
}

static void put_rows(const struct report *report, u32 from, u32 to, struct outbuf *out)
{
	for (u32 i = from; i < to && !out->error; i++) {
		const struct report_row *row = &report->rows.at[i];

		json__separate(out, i - from);
		json__string(out, "\n{\"name\":", row->name);
		if (*row->image)
			json__string(out, ",\"image\":", row->image);
		put_figures(report, ",\"self\":", &row->of[SELF], out);
		put_figures(report, ",\"total\":", &row->of[TOTAL], out);
		outbuf__putc(out, '}');
	}
}

static void put_flaws(const struct profile *profile, struct outbuf *out)
{
	const char *partial = profile__get(profile, &profile->facts, FACT_PARTIAL);

	if (partial)
		json__string(out, ",\n\"partial\":", partial);
	outbuf__puts(out, ",\n\"notices\":[");
	array__for_each(notice, &profile->notices) {
		struct outbuf text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

		notice__put(notice, profile, &text);
		json__separate(out, notice - profile->notices.at);
		json__string(out, "{\"kind\":", profile__text(profile, notice->kind));
		json__string(out, ",\"text\":", outbuf__string(&text) ?: "");
		outbuf__putc(out, '}');
		out->error = out->error ?: text.error;
	}
	outbuf__putc(out, ']');
}

int top_json__write(const struct output_job *job, struct outbuf *out, struct error *error)
{
	struct report report CLEANUP(report__exit);
	int event = view__only_event(job->view, job->profile, error);
	int err = report__init(&report, job->profile, job->view, event) ?:
			  report__list(&report, job->picture->sort);

	if (err)
		return err;
	json__number(out, "{\"version\":", SCHEMA_VERSION);
	json__string(out, ",\"event\":", report.metric.event_name);
	json__string(out, ",\"unit\":", report.metric.unit);
	if (report.comparison.exists) {
		json__number(out, ",\"baselines\":", report.comparison.nr_runs);
		put_flag(out, ",\"normalized\":", report.comparison.normalized);
	}
	put_figures(&report, ",\n\"total\":", &report.whole, out);
	put_flaws(job->profile, out);
	outbuf__puts(out, ",\n\"functions\":[");
	put_rows(&report, 0, report.nr_functions, out);
	outbuf__puts(out, "],\n\"roots\":[");
	put_rows(&report, report.nr_functions, report.rows.nr, out);
	outbuf__puts(out, "]}\n");
	return 0;
}

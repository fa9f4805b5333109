// SPDX-License-Identifier: GPL-2.0-only
/* Each hot function's source by line, and then its instructions among their lines. */
#include <inttypes.h>
#include <sys/param.h>

#include "annotate/sheet.h"
#include "annotate/skid.h"
#include "base/text.h"
#include "output/metric.h"
#include "output/number.h"
#include "output/writers.h"

#define COLUMN_WIDTH 8
#define NEAR_LINES 2
#define NEAR_INSTRUCTIONS 4
#define HOT 0.1 /* of the function's weight */

#define BOLD "\033[1m"
#define RED "\033[31m"
#define BLUE "\033[34m"
#define PLAIN "\033[m"

struct printer {
	const struct output_job *job;
	const struct profile *profile;
	struct choice choice;
	struct sheet sheet;
	struct comparison comparison;
	struct part part;
	double hot; /* the weight from which a row of ->part is coloured */
	struct outbuf row, cell, *out;
};

static void printer__exit(struct printer *printer)
{
	sheet__exit(&printer->sheet);
	choice__exit(&printer->choice);
	outbuf__exit(&printer->row);
	outbuf__exit(&printer->cell);
}

static const char *function_name(const struct printer *printer, function_id id)
{
	return profile__text(printer->profile, printer->profile->functions.at[id].name);
}

/* Writes and empties ->row. @color may be NULL. */
static void end_row(struct printer *printer, const char *color)
{
	struct outbuf *row = &printer->row;

	color = printer->job->has_color ? color : NULL;
	while (row->length && row->data[row->length - 1] == ' ')
		row->length--;
	outbuf__puts(printer->out, color ?: "");
	text__put_printable(printer->out, outbuf__string(row) ?: "");
	outbuf__puts(printer->out, color ? PLAIN "\n" : "\n");
	row->length = 0;
}

static void put_column(struct printer *printer, const char *text)
{
	outbuf__printf(&printer->row, "%*s ", COLUMN_WIDTH, text ?: "");
}

static void put_share(struct printer *printer, const double *weights, enum side side)
{
	double weight = weights[side] * (side == BEFORE ? printer->comparison.scale : 1);

	printer->cell.length = 0;
	if (weight > 0)
		number__put_percent(&printer->cell,
				    comparison__share(&printer->comparison, weight));
	put_column(printer, outbuf__string(&printer->cell));
}

/* Starts a row; with no @share, with blanks. Returns its colour. */
static const char *put_figures(struct printer *printer, const struct share *share)
{
	share = share ?: &(struct share){};
	if (printer->comparison.exists) {
		put_share(printer, share->self, BEFORE);
		put_share(printer, share->self, AFTER);
		put_share(printer, share->total, BEFORE);
		put_share(printer, share->total, AFTER);
	} else {
		put_share(printer, share->self, AFTER);
		put_share(printer, share->total, AFTER);
		outbuf__printf(&printer->row, "%*.0" PRIu64 " ", COLUMN_WIDTH, share->samples);
	}
	outbuf__putc(&printer->row, ' ');
	return share__total(share) >= printer->hot ? RED : NULL;
}

static void put_headings(struct printer *printer, const char *last)
{
	static const char *const headings[2][5] = {
		{ "Self", "Total", "Samples" }, { "Self old", "Self new", "Tot. old", "Tot. new" }
	};

	end_row(printer, NULL);
	for (const char *const *heading = headings[printer->comparison.exists]; *heading; heading++)
		put_column(printer, *heading);
	outbuf__printf(&printer->row, " %s", last);
	end_row(printer, NULL);
}

static void put_fold(struct printer *printer, u32 nr_instructions)
{
	put_figures(printer, NULL);
	outbuf__puts(&printer->row, "   ...");
	if (nr_instructions)
		outbuf__printf(&printer->row, "  %u without samples", nr_instructions);
	end_row(printer, NULL);
}

static void put_file(struct printer *printer, const struct cell *line)
{
	const char *remark = sheet__source(&printer->sheet, line->part.listing, line->file, 0);

	put_figures(printer, NULL);
	if (line->function != line->part.function)
		outbuf__printf(&printer->row, "[inlined] %s, ",
			       function_name(printer, line->function));
	outbuf__printf(&printer->row, "%s %s", profile__text(printer->profile, line->file),
		       remark ?: "");
	end_row(printer, BLUE);
}

/* Writes the lines near @hot. @done is the last that was written of its function and file. */
static void put_near_lines(struct printer *printer, const struct cell *hot, u64 *done)
{
	struct cell line = *hot;

	for (u64 number = MAX(*done + 1, hot->number - MIN(hot->number, NEAR_LINES));
	     number <= MIN((u64)hot->number + NEAR_LINES, UINT32_MAX); number++) {
		line.number = number;

		const char *text =
			sheet__source(&printer->sheet, line.part.listing, line.file, number);
		const struct share *share = sheet__share(&printer->sheet, line);

		if (!text && !share)
			continue;
		if (text && *done && number > *done + 1)
			put_fold(printer, 0);

		const char *color = put_figures(printer, share);

		outbuf__printf(&printer->row, "%6u  %s", line.number, text ?: "");
		end_row(printer, color);
		*done = number;
	}
}

static void put_lines(struct printer *printer, const u32 *cells, u32 nr)
{
	const struct cell *last = NULL;
	u64 done = 0;

	if (nr)
		put_headings(printer, "Source");
	for (u32 i = 0; i < nr; i++) {
		const struct cell *line = &printer->sheet.cells.at[cells[i]];

		if (!last || line->function != last->function || line->file != last->file) {
			put_file(printer, line);
			done = 0;
		}
		put_near_lines(printer, line, &done);
		last = line;
	}
}

static void put_place(struct printer *printer, const struct frame *frame)
{
	outbuf__printf(&printer->row, "%s:%u",
		       basename(profile__text(printer->profile, frame->file)), frame->line);
}

/* The line that the next instructions came from, and the calls that brought it here. */
static void put_origin(struct printer *printer, frame_id id)
{
	const struct frame *frames = printer->profile->frames.at, *frame = &frames[id];
	const char *text =
		sheet__source(&printer->sheet, printer->part.listing, frame->file, frame->line) ?:
												  "";

	if (!frame->line)
		return;
	put_figures(printer, NULL);
	put_place(printer, frame);
	outbuf__printf(&printer->row, "  %s", text + strspn(text, " "));
	if (frame->outer) {
		outbuf__printf(&printer->row, "  [inlined] %s",
			       function_name(printer, frame->function));
		for (; frame->outer; frame = &frames[frame->outer]) {
			outbuf__puts(&printer->row, frame == &frames[id] ? " at " : ", at ");
			put_place(printer, &frames[frame->outer]);
		}
	}
	end_row(printer, BLUE);
}

static const struct share *share_of_row(struct printer *printer, u32 row)
{
	return sheet__share(&printer->sheet, (struct cell){ printer->part, .number = row + 1 });
}

static bool is_near_weight(struct printer *printer, u32 row)
{
	for (u32 at = row - MIN(row, NEAR_INSTRUCTIONS); at <= row + NEAR_INSTRUCTIONS; at++) {
		if (share_of_row(printer, at))
			return true;
	}
	return false;
}

static void put_instructions(struct printer *printer)
{
	const struct profile *profile = printer->profile;
	listing_id id = printer->part.listing;
	u32 row = profile__instruction_after(profile, id, -1), nr_folded = 0;
	u32 end = profile__instruction_after(profile, id, UINT32_MAX);
	frame_id last = 0;

	if (row == end || !profile->instructions.at[row].text)
		return;
	put_headings(printer, "Instructions");
	for (; row < end; row++) {
		const struct instruction *instruction = &profile->instructions.at[row];

		if (!is_near_weight(printer, row)) {
			nr_folded++;
			continue;
		}
		if (nr_folded)
			put_fold(printer, nr_folded);
		if (nr_folded || instruction->frame != last)
			put_origin(printer, instruction->frame);
		nr_folded = 0;
		last = instruction->frame;

		const char *color = put_figures(printer, share_of_row(printer, row));

		outbuf__printf(&printer->row, "  %6" PRIx64 ":  %s",
			       profile->listings.at[id].address + instruction->distance,
			       profile__text(profile, instruction->text));
		end_row(printer, color);
	}
	if (nr_folded)
		put_fold(printer, nr_folded);
}

/* @cells are that of a part, and then those of its lines. */
static void put_part(struct printer *printer, const u32 *cells, u32 nr)
{
	const struct profile *profile = printer->profile;
	const struct share *share = &printer->sheet.shares.at[cells[0]];
	struct part part = printer->sheet.cells.at[cells[0]].part;
	const struct image *image = &profile->images.at[profile->functions.at[part.function].image];
	const char *remark = sheet__remark(&printer->sheet, part);

	printer->part = part;
	printer->hot = HOT * share__total(share);
	put_headings(printer, "Function");
	put_figures(printer, share);
	outbuf__printf(&printer->row, "%s  %s", function_name(printer, part.function),
		       basename(profile__text(profile, image->path)));
	end_row(printer, BOLD);
	if (*remark) {
		put_figures(printer, NULL);
		outbuf__puts(&printer->row, remark);
		end_row(printer, NULL);
	}
	put_lines(printer, cells + 1, nr - 1);
	if (part.listing != NO_LISTING)
		put_instructions(printer);
}

static void put_summary(struct printer *printer, event_id event)
{
	const struct profile *profile = printer->profile;
	struct metric metric = metric__of(profile, event, view__counts_samples(printer->job->view));
	struct amount whole[NR_SIDES] = {};

	array__for_each(total, &profile->totals) {
		if (total->event == event)
			amount__add(&whole[profile__side(profile, total->labels)],
				    (struct amount){ total->count, total->weight });
	}
	if (profile__is_comparison(profile)) {
		u32 nr_runs = profile__nr_runs(profile);

		outbuf__puts(&printer->row, "Old: ");
		metric__put_summary(&metric, amount__mean(whole[BEFORE], nr_runs), &printer->row);
		if (nr_runs > 1)
			outbuf__printf(&printer->row, "; the mean of %u runs", nr_runs);
		end_row(printer, NULL);
		outbuf__puts(&printer->row, "New: ");
	}
	metric__put_summary(&metric, whole[AFTER], &printer->row);
	end_row(printer, NULL);
	for (enum side side = 0; side < NR_SIDES; side++)
		whole[side].weight = metric__value(&metric, whole[side]);
	comparison__init(&printer->comparison, profile, printer->job->view, whole);
	outbuf__puts(
		printer->out,
		"Shares are of the whole profile. Total adds what is called or inlined there.\n");
	if (profile__has_skid(profile, event))
		outbuf__puts(
			printer->out,
			"The event is not precise: a sample lands just after the instruction that was slow.\n");
}

int annotate__write(const struct output_job *job, struct outbuf *out, struct error *error)
{
	struct printer printer CLEANUP(printer__exit) = { .job = job,
							  .profile = job->profile,
							  .row.fd = OUTBUF_MEMORY,
							  .cell.fd = OUTBUF_MEMORY,
							  .out = out };
	const struct sheet *sheet = &printer.sheet;
	int event = view__only_event(job->view, job->profile, error);
	int err = event < 0 ? event :
			      choice__init(&printer.choice, job->profile, job->view, job->functions,
					   false, error);

	err = err ?: sheet__init(&printer.sheet, job->profile, &printer.choice, job->view, event);
	if (err)
		return err;
	put_summary(&printer, event);
	for (u32 first = 0, end = 1; first < sheet->order.nr; first = end++) {
		while (end < sheet->order.nr && sheet->cells.at[sheet->order.at[end]].function)
			end++;
		put_part(&printer, &sheet->order.at[first], end - first);
	}
	return printer.row.error ?: printer.cell.error;
}

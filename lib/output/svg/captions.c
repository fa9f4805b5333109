// SPDX-License-Identifier: GPL-2.0-only
/* The words around the frames: what was recorded, the legend, and what is wrong with it. */
#include <math.h>

#include "output/notice.h"
#include "output/number.h"
#include "output/svg/drawing.h"
#include "output/svg/xml.h"

/* In font sizes. */
#define TITLE_SIZE 1.5
#define SMALL_SIZE 0.92
#define LINE_HEIGHT 1.45
#define BOLD_WIDTH 1.15

#define DOT " \xc2\xb7 "

struct pen {
	const struct drawing *drawing;
	struct outbuf *out;
	double x, y; /* of the next legend key, and the top of the next line */
	struct outbuf text; /* being composed; not yet XML */
};

static double room_of(const struct pen *pen)
{
	return pen->drawing->picture.width - 2 * PICTURE_MARGIN;
}

static const char *take_text(struct pen *pen)
{
	const char *text = outbuf__string(&pen->text);

	if (!text)
		pen->out->error = -ENOMEM;
	pen->text.length = 0;
	return text ?: "";
}

/* Opens a <text> on the current line; @size is in pixels. */
static void open_text(struct pen *pen, const char *attributes, double x, double size)
{
	outbuf__printf(pen->out, "<text%s", attributes);
	drawing__put_length(pen->out, "x", x);
	drawing__put_length(pen->out, "y", round(pen->y + size * 1.05));
	drawing__put_length(pen->out, "font-size", size);
	outbuf__putc(pen->out, '>');
}

/* Writes @text from @x on, in as many lines as it needs. */
static void put_paragraph(struct pen *pen, const char *attributes, double x, double size,
			  const char *text)
{
	double room = (pen->drawing->picture.width - x - PICTURE_MARGIN) / size;

	while (*text) {
		const char *end = drawing__fit(pen->drawing, text, fmax(room, 20));
		const char *space = *end ? memrchr(text, ' ', end - text + 1) : NULL;

		end = space ?: end;
		open_text(pen, attributes, x, size);
		drawing__put_span(text, end, pen->out);
		outbuf__puts(pen->out, "</text>\n");
		pen->y += size * LINE_HEIGHT;
		text = end + !!space;
	}
}

/* A paragraph with a coloured bar beside it. */
static void put_warning(struct pen *pen, const char *class, const char *color)
{
	double top = pen->y += 4;

	outbuf__printf(pen->out, "<g class=\"%s\">\n", class);
	put_paragraph(pen, "", PICTURE_MARGIN + 9, pen->drawing->picture.font_size * SMALL_SIZE,
		      take_text(pen));
	outbuf__printf(pen->out, "<rect x=\"%d\" width=\"3\" fill=\"%s\"", PICTURE_MARGIN, color);
	drawing__put_length(pen->out, "y", top);
	drawing__put_length(pen->out, "height", pen->y - top);
	outbuf__puts(pen->out, "/>\n</g>\n");
}

static void compose_time(struct outbuf *text, double nanoseconds)
{
	static const char *const units[] = { " ns", " \xc2\xb5s", " ms", " s" };
	u32 unit = 0;

	for (; nanoseconds >= 1000 && unit + 1 < ARRAY_SIZE(units); unit++)
		nanoseconds /= 1000;
	number__put_fixed(text, nanoseconds, 2);
	outbuf__puts(text, units[unit]);
}

static void compose_side(struct pen *pen, enum side side)
{
	const struct drawing *drawing = pen->drawing;
	const struct layout *layout = &drawing->layout;
	const struct amount *whole = &layout->tree.comparison.whole[side];
	const char *unit = profile__text(drawing->profile, layout->event->unit);
	double scale = side == BEFORE ? 1.0 / layout->tree.comparison.nr_runs : 1;
	double weight = ldexp((double)whole->weight, (int)layout->tree.index.shift) * scale /
			pow(10, layout->event->decimals);

	drawing__put_count(drawing, whole, scale, &pen->text);
	outbuf__puts(&pen->text, drawing->picture.count_name);
	if (!layout->event->name || layout->tree.index.by_samples || !strcmp(unit, "samples"))
		return;
	outbuf__puts(&pen->text, ", ");
	if (!strcmp(unit, UNIT_NANOSECONDS)) {
		compose_time(&pen->text, weight);
	} else {
		number__put_grouped(&pen->text, weight);
		outbuf__printf(&pen->text, " %s", unit);
	}
}

static void compose_comparison(struct pen *pen)
{
	const struct layout *layout = &pen->drawing->layout;
	const struct comparison *comparison = &layout->tree.comparison;
	struct comparison unscaled = comparison__unscaled(comparison);
	struct change total =
		variation__judge(&layout->spread.whole, TOTAL, &unscaled, comparison->whole);

	outbuf__puts(&pen->text, "before: ");
	compose_side(pen, BEFORE);
	if (comparison->nr_runs > 1)
		outbuf__printf(&pen->text, " (mean of %u runs)", comparison->nr_runs);
	outbuf__puts(&pen->text, DOT "after: ");
	compose_side(pen, AFTER);
	if (comparison->normalized)
		outbuf__puts(&pen->text, DOT "normalised");
	outbuf__puts(&pen->text, DOT "total ");
	number__put_growth(&pen->text, total.before, total.after);
	outbuf__puts(&pen->text, total.significant ? "" : ", within noise");
}

static void compose_summary(struct pen *pen)
{
	static const char *const facts[] = { FACT_HOST, FACT_COMMAND };
	const struct profile *profile = pen->drawing->profile;
	const struct layout *layout = &pen->drawing->layout;

	if (layout->event->name)
		outbuf__printf(&pen->text, "%s" DOT, profile__text(profile, layout->event->name));
	if (layout->tree.comparison.exists)
		compose_comparison(pen);
	else
		compose_side(pen, AFTER);
	if (pen->drawing->picture.flamechart && profile->timeline.shift) {
		outbuf__puts(&pen->text, DOT "one stack in each ");
		compose_time(&pen->text, ldexp(1, (int)profile->timeline.shift));
	}
	for (size_t i = 0; i < ARRAY_SIZE(facts) && !layout->tree.comparison.exists; i++) {
		const char *fact = profile__get(profile, &profile->facts, facts[i]);

		if (fact && *fact)
			outbuf__printf(&pen->text, DOT "%s", fact);
	}
}

/* The user's own words are never cut: they shrink to fit. */
static void put_headline(struct pen *pen, const char *attributes, double size, const char *text)
{
	double width = drawing__text_width(pen->drawing, text) * size * BOLD_WIDTH;

	open_text(pen, attributes, PICTURE_MARGIN,
		  size * fmax(0.5, width > room_of(pen) ? room_of(pen) / width : 1));
	xml__put_text(pen->out, text);
	outbuf__puts(pen->out, "</text>\n");
	pen->y += size * LINE_HEIGHT;
}

double drawing__put_heading(const struct drawing *drawing, double y, struct outbuf *out)
{
	struct pen pen = { drawing, out, 0, y, { .fd = OUTBUF_MEMORY } };
	const struct picture *picture = &drawing->picture;
	const struct profile *profile = drawing->profile;
	const char *partial = profile__get(profile, &profile->facts, FACT_PARTIAL);
	double small = picture->font_size * SMALL_SIZE;

	put_headline(&pen, " id=\"title\" font-weight=\"bold\"", picture->font_size * TITLE_SIZE,
		     picture->title);
	if (picture->subtitle && *picture->subtitle)
		put_headline(&pen, " id=\"subtitle\"", picture->font_size, picture->subtitle);
	compose_summary(&pen);
	open_text(&pen, " id=\"summary\" opacity=\"0.7\"", PICTURE_MARGIN, small);
	drawing__put_fitted(drawing, take_text(&pen), room_of(&pen) / small, out);
	outbuf__puts(out, "</text>\n");
	pen.y += small * LINE_HEIGHT;
	if (partial) {
		outbuf__printf(&pen.text, "PARTIAL: %s", partial);
		put_warning(&pen, "partial", "#d92d20");
	}
	outbuf__exit(&pen.text);
	return pen.y;
}

static void put_key(struct pen *pen, u32 color, const char *label)
{
	double size = pen->drawing->picture.font_size * SMALL_SIZE;
	double width = size * (1.4 + drawing__text_width(pen->drawing, label));

	if (pen->x > 0 && pen->x + width > room_of(pen)) {
		pen->x = 0;
		pen->y += size * LINE_HEIGHT;
	}
	outbuf__puts(pen->out, "<circle fill=\"");
	color__put(pen->out, color);
	outbuf__putc(pen->out, '"');
	drawing__put_length(pen->out, "cx", PICTURE_MARGIN + pen->x + size / 2);
	drawing__put_length(pen->out, "cy", pen->y + size * 0.7);
	drawing__put_length(pen->out, "r", size / 2);
	outbuf__puts(pen->out, "/>");
	open_text(pen, " opacity=\"0.8\"", PICTURE_MARGIN + pen->x + size * 1.4, size);
	outbuf__printf(pen->out, "%s</text>\n", label);
	pen->x += width + size * 1.2;
}

static void put_change_keys(struct pen *pen)
{
	bool negate = pen->drawing->picture.negate;

	put_key(pen, color__of_change((struct change){ 0, 1, true }, negate), "new");
	put_key(pen, color__of_change((struct change){ 4, 5, true }, negate), "grew");
	put_key(pen, COLOR_UNCHANGED, "within noise");
	put_key(pen, color__of_change((struct change){ 5, 4, true }, negate), "shrank");
	put_key(pen, color__of_change((struct change){ 1, 0, true }, negate),
		"gone (a frame is as wide as before and after together)");
}

/* Only what the picture holds, with the most general rule first. */
static void put_palette_keys(struct pen *pen)
{
	const struct painter *painter = &pen->drawing->painter;
	const struct palette_rule *rules = painter->palette->rules;
	u32 left = painter->used;

	for (int i = PALETTE_MAX_RULES - 1; i >= 0; i--) {
		if (!(left & 1U << i) || !rules[i].legend)
			continue;
		put_key(pen, color__mix(rules[i].from, rules[i].to, 128), rules[i].legend);
		for (int j = 0; j < i; j++) {
			if (rules[j].legend && !strcmp(rules[j].legend, rules[i].legend))
				left &= ~(1U << j);
		}
	}
}

double drawing__put_footing(const struct drawing *drawing, double y, struct outbuf *out)
{
	struct pen pen = { drawing, out, 0, y, { .fd = OUTBUF_MEMORY } };

	outbuf__puts(out, "<g id=\"legend\">\n");
	if (drawing->layout.tree.comparison.exists)
		put_change_keys(&pen);
	else
		put_palette_keys(&pen);
	outbuf__puts(out, "</g>\n");
	if (pen.x > 0)
		pen.y += drawing->picture.font_size * LINE_HEIGHT;
	if (drawing->layout.nr_rows_cut) {
		outbuf__printf(
			&pen.text,
			"Under 1%% of the width goes up to %u frames deeper; --minwidth 0.5 draws them.",
			drawing->layout.nr_rows_cut);
		put_paragraph(&pen, " opacity=\"0.7\"", PICTURE_MARGIN,
			      drawing->picture.font_size * SMALL_SIZE, take_text(&pen));
	}
	array__for_each(notice, &drawing->profile->notices) {
		notice__put(notice, drawing->profile, &pen.text);
		put_warning(&pen, "notice", "#e8a317");
	}
	outbuf__exit(&pen.text);
	return pen.y;
}

// SPDX-License-Identifier: GPL-2.0-only
/* The frames keep the markup of flamegraph.pl, which people's scripts read. */
#include <math.h>

#include "output/label.h"
#include "output/number.h"
#include "output/svg/drawing.h"
#include "output/svg/xml.h"

/* In pixels. */
#define LABEL_INSET 3
#define MIN_ROUNDED 3

static void put_title(const struct drawing *drawing, const struct box *box, struct outbuf *out)
{
	const struct layout *layout = &drawing->layout;
	const struct comparison *comparison = &layout->tree.comparison;

	xml__put_text(out, layout__name(layout, box));
	outbuf__puts(out, " (");
	drawing__put_count(drawing, &box->total[AFTER], box->depth ? 1 : 1 / layout->fill, out);
	xml__put_text(out, drawing->picture.count_name);
	outbuf__puts(out, ", ");
	if (!box->depth) {
		outbuf__puts(out, "100%)");
		return;
	}
	number__put_percent(out, comparison__share(comparison, (double)box->total[AFTER].weight) *
					 layout->fill);
	if (comparison->exists) {
		struct change change = layout__change(layout, box);
		double share =
			comparison__share(comparison, change.after - change.before) * layout->fill;

		/* To flamegraph.pl, --negate says that the two counts of its text are swapped. */
		if (drawing->picture.negate &&
		    !profile__get(drawing->profile, &drawing->profile->facts, FACT_BASELINE))
			share = -share;
		outbuf__puts(out, fabs(share) < 0.00005 ? "; " : share > 0 ? "; +" : "; -");
		number__put_percent(out, fabs(share));
	}
	outbuf__putc(out, ')');
}

static void put_label(struct drawing *drawing, const struct box *box, struct outbuf *out)
{
	const struct picture *picture = &drawing->picture;
	const char *text = layout__name(&drawing->layout, box);
	double room = (box->width - LABEL_INSET - 1) / picture->font_size;

	if (room <= 0 || picture->height < picture->font_size * 0.75)
		return;
	if (!picture->truncate_right && box->frame.kind != KIND_ROOT && room > 1 &&
	    *drawing__fit(drawing, text, room)) {
		drawing->label.length = 0;
		label__put_without_arguments(text, &drawing->label);
		text = outbuf__string(&drawing->label) ?: text;
		for (const char *rest;
		     *drawing__fit(drawing, text, room) && (rest = label__without_scope(text));)
			text = rest;
	}
	drawing__put_fitted(drawing, text, room, out);
}

static void put_shape(struct drawing *drawing, const struct box *box, double y, struct outbuf *out)
{
	const struct picture *picture = &drawing->picture;
	u32 color = drawing->colors.at[box - drawing->layout.boxes.at];
	double x = PICTURE_MARGIN + box->x, height = picture->height - 1;

	outbuf__puts(out, "<rect");
	drawing__put_length(out, "x", x);
	outbuf__puts(out, " y=\"");
	outbuf__decimal(out, (u64)y);
	outbuf__putc(out, '"');
	drawing__put_length(out, "width", box->width);
	drawing__put_length(out, "height", height);
	outbuf__puts(out, " fill=\"");
	color__put(out, color);
	/* Only a rounded box is outlined: a thin one would be all outline. */
	outbuf__puts(out, box->width < MIN_ROUNDED ? "\"/><text" : "\" rx=\"2\"/><text");
	drawing__put_length(out, "x", x + LABEL_INSET);
	drawing__put_length(out, "y", y + round(height / 2 + 0.33 * picture->font_size - 0.25));
	outbuf__puts(out, color__is_dark(color) ? " fill=\"#fff\">" : ">");
	put_label(drawing, box, out);
	outbuf__puts(out, "</text>");
}

static void put_frame(struct drawing *drawing, const struct box *box, double y, struct outbuf *out)
{
	static const struct name_row plain;
	const struct name_row *row = &plain;

	if (drawing->picture.name_attributes)
		row = name_files__row(&drawing->names, layout__name(&drawing->layout, box));
	if (!row) {
		out->error = -ENOMEM;
		return;
	}

	const char *const *attributes = row->attributes;
	const char *link = attributes[ATTRIBUTE_HREF];

	outbuf__puts(out, link ? "<a" : "<g");
	xml__put_attribute(out, "id", attributes[ATTRIBUTE_ID]);
	xml__put_attribute(out, "class", attributes[ATTRIBUTE_CLASS]);
	xml__put_attribute(out, "xlink:href", link);
	xml__put_attribute(out, "target", link ? attributes[ATTRIBUTE_TARGET] ?: "_top" : NULL);
	if (link || attributes[ATTRIBUTE_TITLE])
		xml__put_attribute(out, "data-name", row->name);
	outbuf__puts(out, "><title>");
	if (attributes[ATTRIBUTE_TITLE])
		xml__put_text(out, attributes[ATTRIBUTE_TITLE]);
	else
		put_title(drawing, box, out);
	outbuf__puts(out, "</title>");
	put_shape(drawing, box, y, out);
	outbuf__puts(out, link ? "</a>\n" : "</g>\n");
}

double drawing__put_frames(struct drawing *drawing, double y, struct outbuf *out)
{
	const struct picture *picture = &drawing->picture;
	u32 nr_rows = drawing->layout.nr_rows;

	y = ceil(y);
	outbuf__puts(out, "<g id=\"frames\">\n");
	array__for_each(box, &drawing->layout.boxes) {
		u32 row = picture->inverted ? box->depth : nr_rows - 1 - box->depth;

		put_frame(drawing, box, y + (double)row * picture->height, out);
	}
	outbuf__puts(out, "</g>\n");
	return y + (double)nr_rows * picture->height;
}

// SPDX-License-Identifier: GPL-2.0-only
/* The SVG: the static picture, then the whole profile, then the viewer that reads it. */
#include <math.h>

#include "base/worker.h"
#include "embed/embed.h"
#include "output/svg/chart.h"
#include "output/svg/drawing.h"
#include "output/svg/xml.h"
#include "output/writers.h"
#include "viewer/viewer.h"

#define DEFAULT_FONT "Verdana, 'DejaVu Sans', sans-serif"

static void drawing__exit(struct drawing *drawing)
{
	layout__exit(&drawing->layout);
	painter__exit(&drawing->painter);
	name_files__exit(&drawing->names);
	array__exit(&drawing->colors);
	outbuf__exit(&drawing->label);
}

static int choose_color(struct drawing *drawing, const struct box *box)
{
	const struct picture *picture = &drawing->picture;
	const struct comparison *comparison = &drawing->layout.tree.comparison;
	const char *name = layout__name(&drawing->layout, box);

	if (comparison->exists)
		return (int)color__of_change(layout__change(&drawing->layout, box),
					     picture->negate);
	if (picture->diffusion)
		return (int)color__of_share(
			comparison__share(comparison, (double)box->total[AFTER].weight));

	u32 color = painter__color(&drawing->painter, name, box->frame.kind, box->frame.inlined);

	if (!picture->consistent)
		return (int)color;

	struct name_row *row = name_files__row(&drawing->names, name);

	if (!row)
		return -ENOMEM;
	if (!row->has_color)
		row->color = color;
	row->has_color = true;
	return (int)row->color;
}

static int paint(struct drawing *drawing, struct error *error)
{
	const struct picture *picture = &drawing->picture;
	const struct palette *palette = palette__by_name(picture->colors);
	int err = painter__init(&drawing->painter, palette, picture->hash);

	background__parse(&drawing->background, picture->background ?: palette->background);
	if (!err && picture->consistent)
		err = name_files__read_colors(&drawing->names, PALETTE_MAP, error);
	if (err)
		return err;
	array__for_each(box, &drawing->layout.boxes) {
		int color = choose_color(drawing, box);

		if (color < 0 || array__push(&drawing->colors, color) < 0)
			return -ENOMEM;
	}
	return picture->consistent ? name_files__write_colors(&drawing->names, PALETTE_MAP, error) :
				     0;
}

/* Returns the picture's height. */
static double put_content(struct drawing *drawing, struct outbuf *out)
{
	double gap = drawing->picture.font_size * 0.7;
	double y = drawing__put_heading(drawing, PICTURE_MARGIN, out);

	y = drawing__put_frames(drawing, y + gap, out);
	return ceil(drawing__put_footing(drawing, y + gap, out) + gap);
}

static void put_style(const struct drawing *drawing, struct outbuf *out)
{
	const char *stroke = drawing->picture.stroke_color;

	outbuf__printf(out,
		       "<linearGradient id=\"background\" x2=\"0\" y2=\"1\">"
		       "<stop stop-color=\"#%06x\"/><stop offset=\"1\" stop-color=\"#%06x\"/>"
		       "</linearGradient>\n"
		       "<rect width=\"100%%\" height=\"100%%\" fill=\"url(#background)\"/>\n"
		       "<style>#frames{fill:#1c1917}#frames rect%s{stroke:%s}</style>\n",
		       drawing->background.top, drawing->background.bottom, stroke ? "" : "[rx]",
		       stroke ?: "#fff;stroke-width:.5;stroke-opacity:.55");
}

static void open_picture(const struct drawing *drawing, struct outbuf *out)
{
	const struct picture *picture = &drawing->picture;
	const char *ink = color__is_dark(drawing->background.top) ? "#f5f5f4" : "#1c1917";

	outbuf__puts(out, "<g id=\"picture\"");
	xml__put_attribute(out, "font-family", picture->font_type ?: DEFAULT_FONT);
	drawing__put_length(out, "font-size", picture->font_size);
	xml__put_attribute(out, "fill", picture->ui_color ?: ink);
	if (!picture->is_static) {
		struct outbuf json CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

		palette__put_json(drawing->painter.palette, &json);
		xml__put_attribute(out, "data-palette", outbuf__string(&json));
		xml__put_attribute(out, "data-cp", picture->consistent ? "" : NULL);
		out->error = out->error ?: json.error;
	}
	outbuf__puts(out, ">\n");
	put_style(drawing, out);
}

/* Writes all up to the end of the static picture. */
static int put_picture(struct drawing *drawing, struct outbuf *out)
{
	struct outbuf content CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	const struct picture *picture = &drawing->picture;
	double height = put_content(drawing, &content);

	if (content.error)
		return content.error;
	outbuf__printf(out,
		       "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		       "<svg version=\"1.1\" width=\"%u\" height=\"%.0f\" viewBox=\"0 0 %u %.0f\" "
		       "xmlns=\"http://www.w3.org/2000/svg\" "
		       "xmlns:xlink=\"http://www.w3.org/1999/xlink\">\n",
		       picture->width, height, picture->width, height);
	if (picture->notes) {
		outbuf__puts(out, "<!-- NOTES: ");
		xml__put_comment_text(out, picture->notes);
		outbuf__puts(out, " -->\n");
	}
	if (!picture->is_static)
		viewer__write_opener(out);
	open_picture(drawing, out);
	outbuf__write(out, content.data, content.length);
	outbuf__puts(out, "</g>\n");
	return 0;
}

/* These are of the run and not of the profile, so they come too late to be stored. */
static int add_notices(const struct drawing *drawing, struct profile *profile)
{
	const struct layout *layout = &drawing->layout;

	if (layout->nr_timeless &&
	    profile__noticef(profile, "timeline", layout->nr_timeless,
			     layout->tree.comparison.whole[AFTER].count,
			     "The graph without --flamechart holds them",
			     "of the samples are left out: they have no time"))
		return -ENOMEM;
	if (!drawing->names.ignored)
		return 0;
	return profile__noticef(profile, "nameattr", 0, 0,
				"Use title, id, class, target, and an href that runs no script.",
				"--nameattr: '%s' is ignored, as unknown or unsafe",
				drawing->names.ignored);
}

static int prepare(struct drawing *drawing, const struct output_job *job, struct error *error)
{
	const struct picture *picture = &drawing->picture;
	struct layout *layout = &drawing->layout;
	int err = picture__check(job->picture, error);

	if (!err && picture->name_attributes)
		err = name_files__read_attributes(&drawing->names, picture->name_attributes, error);
	if (err)
		return err;

	int event = picture->is_static ? view__only_event(job->view, job->profile, error) :
					 view__event(job->view, job->profile, error);

	if (event < 0)
		return event;
	err = layout__init(layout, job->profile, job->view, event, picture);
	if (err)
		return err;
	err = picture->flamechart ? chart__add_boxes(layout, picture->reverse, error) :
				    layout__add_tree(layout);
	err = err ?: layout__finish(layout, picture);
	return err ?: paint(drawing, error);
}

/* The profile is packed on another core while the picture is drawn. Neither changes it. */
struct packing {
	const struct profile *profile;
	struct outbuf element;
	int err;
};

static void *pack(void *argument)
{
	struct packing *packing = argument;

	packing->err = embed__write(packing->profile, &packing->element);
	return NULL;
}

static int put_all(struct drawing *drawing, const struct output_job *job, struct outbuf *out,
		   struct error *error)
{
	struct packing packing = { job->profile, .element.fd = OUTBUF_MEMORY };
	pthread_t thread;
	bool has_thread = !worker__start(&thread, pack, &packing);
	int err = prepare(drawing, job, error);

	if (has_thread)
		pthread_join(thread, NULL);
	else
		pack(&packing);
	err = err ?: packing.err ?: put_picture(drawing, out);
	if (!err) {
		outbuf__write(out, packing.element.data, packing.element.length);
		viewer__write(out, drawing->profile->listings.nr);
	}
	outbuf__exit(&packing.element);
	return err;
}

int svg__write(const struct output_job *job, struct outbuf *out, struct error *error)
{
	struct drawing drawing CLEANUP(drawing__exit) = {
		.profile = job->profile,
		.picture = picture__complete(job->picture),
		.label.fd = OUTBUF_MEMORY,
	};
	int err = drawing.picture.is_static ?
			  prepare(&drawing, job, error) ?: put_picture(&drawing, out) :
			  put_all(&drawing, job, out, error);

	if (err)
		return err;
	outbuf__puts(out, "</svg>\n");
	return add_notices(&drawing, job->profile);
}

// SPDX-License-Identifier: GPL-2.0-only
#include "output/svg/picture.h"

#include <math.h>
#include <sys/stat.h>

#include "output/svg/name_files.h"
#include "output/svg/palette.h"

#define DEFAULT_MIN_WIDTH 0.5
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

struct picture picture__complete(const struct picture *picture)
{
	struct picture complete = *picture;

	if (!complete.title)
		complete.title = picture->flamechart ? "Flame Chart" :
				 picture->inverted   ? "Icicle Graph" :
						       "Flame Graph";
	complete.count_name = picture->count_name ?: "samples";
	complete.factor = picture->factor > 0 ? picture->factor : 1;
	complete.width = picture->width ?: 1200;
	complete.height = picture->height ?: 16;
	complete.font_size = picture->font_size > 0 ? picture->font_size : 12;
	/* The widths of the default font's glyphs are known; another's are taken to be equal. */
	if (picture->font_type && picture->font_width <= 0)
		complete.font_width = 0.59;
	return complete;
}

double picture__min_width(const struct picture *picture, double width)
{
	if (!picture->min_width)
		return DEFAULT_MIN_WIDTH;

	char *end;
	double number = strtod(picture->min_width, &end);

	if (end == picture->min_width || !isfinite(number) || (*end && strcmp(end, "%") != 0))
		return -1;
	return *end ? number * width / 100 : number;
}

static int check_numbers(const struct picture *picture, struct error *error)
{
	const struct {
		const char *option;
		double value, min, max;
	} numbers[] = {
		{ "width", picture->width, 40, 1e6 },
		{ "height", picture->height, 2, 1000 },
		{ "fontsize", picture->font_size, 1, 1000 },
		{ "fontwidth", picture->font_width, 0, 10 },
		{ "factor", picture->factor, 0, 1e30 },
		{ "total", picture->total, 0, 1e30 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
		if (!(numbers[i].value >= numbers[i].min && numbers[i].value <= numbers[i].max))
			return error__set(error, -EINVAL, "--%s takes a number from %.7g to %.7g",
					  numbers[i].option, numbers[i].min, numbers[i].max);
	}
	if (picture__min_width(picture, 1) < 0)
		return error__set(
			error, -EINVAL,
			"--minwidth takes pixels, such as 0.1, or a share, such as 2%%, not '%s'",
			picture->min_width);
	return 0;
}

static int refuse_palette(const char *name, struct error *error)
{
	struct outbuf list CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	for (const struct palette *palette = palettes; palette->name; palette++)
		outbuf__printf(&list, " %s", palette->name);
	return error__set(error, -EINVAL, "--colors has no palette '%s'; the choices are:%s", name,
			  outbuf__string(&list) ?: "");
}

static int check_colors(const struct picture *picture, struct error *error)
{
	const char *const colors[][2] = {
		{ "uicolor", picture->ui_color },
		{ "search-color", picture->search_color },
		{ "stroke-color", picture->stroke_color },
	};
	struct background background;

	if (!palette__by_name(picture->colors))
		return refuse_palette(picture->colors, error);
	if (picture->background && !background__parse(&background, picture->background))
		return error__set(
			error, -EINVAL,
			"--bgcolors takes paper, yellow, blue, green, grey or #rrggbb, not '%s'",
			picture->background);
	for (size_t i = 0; i < ARRAY_SIZE(colors); i++) {
		const char *text = colors[i][1];

		/* A word is left to the renderer, which knows the names of CSS. */
		if (text && color__parse(text) < 0 && (!*text || text[strspn(text, LETTERS)]))
			return error__set(error, -EINVAL, "--%s takes #rrggbb or a name, not '%s'",
					  colors[i][0], text);
	}
	return 0;
}

static int check_files(const struct picture *picture, struct error *error)
{
	struct name_files files CLEANUP(name_files__exit) = {};

	/* A pipe, as from a shell's <(...), can be read only once. */
	struct stat status;
	const char *path = picture->name_attributes;
	int err = 0;

	if (path && (stat(path, &status) || !S_ISFIFO(status.st_mode)))
		err = name_files__read_attributes(&files, path, error);
	if (!err && picture->consistent)
		err = name_files__read_colors(&files, PALETTE_MAP, error);
	return err;
}

int picture__check(const struct picture *picture, struct error *error)
{
	struct picture complete = picture__complete(picture);
	const char *sort = picture->sort;

	if (sort && strcmp(sort, "name") != 0 && strcmp(sort, "weight") != 0 &&
	    strcmp(sort, "total") != 0)
		return error__set(error, -EINVAL, "--sort takes name, weight or total, not '%s'",
				  sort);
	return check_numbers(&complete, error)	    ?:
		       check_colors(picture, error) ?:
						      check_files(picture, error);
}

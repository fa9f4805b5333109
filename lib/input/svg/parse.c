// SPDX-License-Identifier: GPL-2.0-only
/*
 * A frame is a <rect>, and a title such as "read (1,234 samples, 5.67%)". That is in a <title>
 * beside it or, in old files, in the onmouseover of the <rect> or of its group.
 */
#include <expat.h>

/* Newer expats would have us call a function that the older ones lack. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <math.h>

#include "input/facts.h"
#include "input/svg/boxes.h"

#define MAX_NESTING 256

struct parser {
	struct lines *lines;
	struct profile *profile;
	svg_boxes *boxes;
	XML_Parser xml;
	int err;
	u32 depth;
	bool is_ours; /* its frames come in preorder, which is exact where their places are not */
	u32 nr_untitled; /* boxes with a title that is not a frame's */

	/* The frame that is being put together. */
	struct svg_box box;
	bool has_rect;
	struct outbuf text;
	enum {
		IGNORING,
		IN_TITLE,
		IN_HEADING
	} reading;
};

static const char *attribute(const XML_Char **attributes, const char *name)
{
	while (*attributes && strcmp(*attributes, name) != 0)
		attributes += 2;
	return *attributes ? attributes[1] : "";
}

/* A number, or one with a unit such as "%". NAN for anything else. */
static double to_number(struct span text)
{
	bool negative = span__take_prefix(&text, "-");
	struct count count;

	while (!span__is_empty(text) && !is_digit(text.end[-1]))
		text.end--;
	return !count__parse(text, &count) ? NAN :
	       negative			   ? -count__to_double(count) :
					     count__to_double(count);
}

static bool parse_count(struct span word, struct count *count)
{
	char digits[64], *end = digits;

	for (; word.start < word.end && end < digits + sizeof(digits); word.start++) {
		if (*word.start != ',')
			*end++ = *word.start;
	}
	return span__is_empty(word) && count__parse((struct span){ digits, end }, count);
}

/* Takes " (COUNT UNIT" off *@title, and returns the unit. Both it and the name may hold a '('. */
static const char *take_count(struct span *title, struct count *count)
{
	for (const char *at = title->end; (at = memrchr(title->start, '(', at - title->start));) {
		size_t room = title->end - at < 64 ? title->end - at : 64;
		const char *space = memchr(at, ' ', room);

		if (space && (at == title->start || at[-1] == ' ') &&
		    parse_count((struct span){ at + 1, space }, count)) {
			title->end = at - (at > title->start);
			return space + 1;
		}
	}
	return NULL;
}

static int set_unit(struct profile *profile, struct span unit)
{
	struct outbuf text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	if (span__is(unit, "samples"))
		return 0;
	return span__copy(unit, &text) ? facts__set_default(profile, "countname", text.data) :
					 -ENOMEM;
}

static int add_box(struct parser *parser, struct span title)
{
	struct svg_box *box = &parser->box;
	struct span share = span__take_last(&title);

	if (span__ends_with(share, "%)") && span__ends_with(title, "%;"))
		return lines__fail(
			parser->lines, -EINVAL,
			"is a differential flame graph, which holds only one of its two profiles: give the two to --diff");

	const char *comma = title.end - 1;
	bool has_share = span__ends_with(share, "%)") && span__ends_with(title, ",");
	const char *unit = has_share ? take_count(&title, &box->count) : NULL;

	if (!unit || !isfinite(box->left + box->right + box->y)) {
		parser->nr_untitled++;
		return 0;
	}

	int name =
		string_pool__add_bytes(&parser->profile->strings, title.start, span__length(title));

	box->name = name;
	box->percent = to_number(share);
	box->is_all = span__is(share, "100%)");
	if (parser->is_ours) {
		box->left = parser->boxes->nr;
		box->right = INFINITY;
	}
	if (name < 0 ||
	    (!parser->boxes->nr && set_unit(parser->profile, (struct span){ unit, comma })))
		return -ENOMEM;
	return array__push(parser->boxes, *box) < 0 ? -ENOMEM : 0;
}

static struct span take_text(struct parser *parser)
{
	const char *text = outbuf__string(&parser->text);

	parser->text.length = 0;
	return span__of(text ?: "");
}

static int end_frame(struct parser *parser)
{
	struct span title = take_text(parser);
	bool has_rect = parser->has_rect;

	parser->has_rect = false;
	return has_rect && !span__is_empty(title) ? add_box(parser, span__trim_end(title)) :
						    parser->text.error;
}

/* onmouseover="s('TITLE')" */
static bool read_handler(struct parser *parser, const XML_Char **attributes)
{
	struct span script = span__of(attribute(attributes, "onmouseover"));

	if (!span__take_prefix(&script, "s('") || !span__ends_with(script, "')"))
		return false;
	parser->text.length = 0;
	outbuf__write(&parser->text, script.start, span__length(script) - 2);
	return true;
}

static int read_rect(struct parser *parser, const XML_Char **attributes)
{
	/* inferno has the exact place too, in samples. */
	bool exact = *attribute(attributes, "fg:w");
	struct svg_box *box = &parser->box;

	box->left = to_number(span__of(attribute(attributes, exact ? "fg:x" : "x")));
	box->right =
		box->left + to_number(span__of(attribute(attributes, exact ? "fg:w" : "width")));
	box->y = to_number(span__of(attribute(attributes, "y")));
	parser->has_rect = true;
	return read_handler(parser, attributes) ? end_frame(parser) : 0;
}

static bool is_group(const char *name)
{
	return !strcmp(name, "g") || !strcmp(name, "a");
}

static int open_element(struct parser *parser, const char *name, const XML_Char **attributes)
{
	struct profile *profile = parser->profile;

	if (++parser->depth > MAX_NESTING)
		return lines__fail(parser->lines, -EFBIG,
				   "nests elements deeper than the limit of %d", MAX_NESTING);
	if (!strcmp(name, "rect"))
		return read_rect(parser, attributes);
	if (!strcmp(name, "title") && parser->depth > 2) {
		parser->reading = IN_TITLE;
		parser->text.length = 0;
	} else if (!strcmp(name, "text") && !parser->boxes->nr && !parser->text.length) {
		parser->reading = IN_HEADING;
	} else if (is_group(name)) {
		/* In some files a link stands between a group's title and its box. */
		if (*name == 'g')
			parser->text.length = 0;
		parser->has_rect = false;
		parser->is_ours |= !strcmp(attribute(attributes, "id"), "picture");
		read_handler(parser, attributes);
		if (parser->is_ours && !strcmp(attribute(attributes, "class"), "partial") &&
		    profile__set(profile, &profile->facts, FACT_PARTIAL,
				 "the picture that was read is of a partial profile") < 0)
			return -ENOMEM;
	}
	return 0;
}

static int close_element(struct parser *parser, const char *name)
{
	bool is_chart = parser->reading == IN_HEADING && span__is(take_text(parser), "Flame Chart");

	parser->depth--;
	parser->reading = IGNORING;
	if (is_chart)
		return lines__fail(parser->lines, -EINVAL, IS_FLAME_CHART);
	return is_group(name) ? end_frame(parser) : 0;
}

static void stop_on_error(struct parser *parser, int err)
{
	parser->err = err;
	if (err)
		XML_StopParser(parser->xml, XML_FALSE);
}

static void on_open(void *data, const XML_Char *name, const XML_Char **attributes)
{
	struct parser *parser = data;

	stop_on_error(parser, parser->err ?: open_element(parser, name, attributes));
}

static void on_close(void *data, const XML_Char *name)
{
	struct parser *parser = data;

	stop_on_error(parser, parser->err ?: close_element(parser, name));
}

static void on_text(void *data, const XML_Char *text, int length)
{
	struct parser *parser = data;

	if (parser->reading != IGNORING)
		outbuf__write(&parser->text, text, length);
}

static int parse(struct parser *parser)
{
	struct span rest = lines__waiting(parser->lines);

	/* XML allows nothing before its declaration, but an editor may leave a blank line there. */
	rest.start = memchr(rest.start, '<', span__length(rest)) ?: rest.start;
	XML_SetUserData(parser->xml, parser);
	XML_SetElementHandler(parser->xml, on_open, on_close);
	XML_SetCharacterDataHandler(parser->xml, on_text);

	enum XML_Status status =
		XML_Parse(parser->xml, rest.start, (int)span__length(rest), XML_TRUE);

	if (parser->err || XML_GetErrorCode(parser->xml) == XML_ERROR_NO_MEMORY)
		return parser->err ?: -ENOMEM;
	if (status != XML_STATUS_OK)
		return lines__fail(parser->lines, -EINVAL,
				   "is an SVG that is damaged or cut short: line %lu: %s",
				   (unsigned long)XML_GetCurrentLineNumber(parser->xml),
				   XML_ErrorString(XML_GetErrorCode(parser->xml)));
	if (!parser->boxes->nr)
		return -ENOENT;
	if (parser->nr_untitled)
		return lines__fail(parser->lines, -EINVAL,
				   "has frames whose titles lack their counts, as with --nameattr");
	return 0;
}

int svg_boxes__parse(svg_boxes *boxes, struct lines *lines, struct profile *profile)
{
	struct parser parser = { lines, profile, boxes, XML_ParserCreate(NULL),
				 .text.fd = OUTBUF_MEMORY };
	int err = parser.xml ? parse(&parser) : -ENOMEM;

	XML_ParserFree(parser.xml);
	outbuf__exit(&parser.text);
	return err;
}

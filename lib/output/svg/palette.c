// SPDX-License-Identifier: GPL-2.0-only
#include "output/svg/palette.h"

#include <math.h>

#include "base/text.h"

#define ANY 0xffff
#define INLINED (ANY << INLINED_SHIFT & ANY)
#define ALL_OF(kind) (KIND_BIT(kind, false) | KIND_BIT(kind, true))
#define KERNEL ALL_OF(IMAGE_KERNEL)
#define JIT ALL_OF(IMAGE_JIT)
#define OFF_CPU ALL_OF(IMAGE_OFF_CPU)

/* All are light enough for black labels. */
#define HOT 0xec5f3c, 0xf8ce46
#define RED 0xe45f58, 0xfa8c80
#define ORANGE 0xdd8a28, 0xf9ac48
#define YELLOW 0xcdc440, 0xece662
#define GREEN 0x55c255, 0x8ee87c
#define AQUA 0x52bfc0, 0x86e2dc
#define BLUE 0x7f8fe6, 0xa0b8fa
#define PURPLE 0xc670d0, 0xe69cee
#define GREY 0xa4a4a4, 0xa4a4a4

#define SEPARATOR                        \
	{                                \
		ANY, "^--?$", GREY, NULL \
	}
#define PLAIN(name, background, range)                 \
	{                                              \
		name, background,                      \
		{                                      \
			SEPARATOR,                     \
			{                              \
				ANY, NULL, range, NULL \
			}                              \
		}                                      \
	}

/* clang-format off */
const struct palette palettes[] = {
	{ "kind", "paper", {
		{ KIND_BIT(IMAGE_KERNEL, false), NULL, 0x62a5e8, 0x8cbdf2, "kernel" },
		{ KIND_BIT(IMAGE_KERNEL, true), NULL, 0xbcd8f6, 0xcfe2f9, "kernel, inlined" },
		{ KIND_BIT(IMAGE_JIT, false), NULL, 0x4cbf9a, 0x86d28a, "JIT" },
		{ KIND_BIT(IMAGE_JIT, true), NULL, 0xb2e5d3, 0xc9ebc8, "JIT, inlined" },
		{ OFF_CPU, NULL, 0xb49ce6, 0xc8b0ee, "off CPU" },
		{ ALL_OF(IMAGE_MARKER) | ALL_OF(KIND_ROOT), NULL, 0xcfcac2, 0xd9d5ce, NULL },
		{ INLINED, NULL, 0xfbd0b4, 0xfce6ae, "inlined" },
		{ ANY, NULL, 0xf07c4c, 0xf8bc48, "user" },
	} },
	PLAIN("hot", "yellow", HOT),
	{ "mem", "green", { SEPARATOR, { ANY, NULL, 0x38c850, 0x4ce0c4, NULL } } },
	{ "io", "blue", { SEPARATOR, { ANY, NULL, 0x8484dc, 0xa8b0f8, NULL } } },
	PLAIN("wakeup", "blue", AQUA),
	{ "chain", "blue", {
		SEPARATOR,
		{ OFF_CPU, NULL, AQUA, "waker" },
		{ ANY, NULL, BLUE, "blocked" },
	} },
	{ "java", "yellow", {
		SEPARATOR,
		{ INLINED, NULL, AQUA, "inlined" },
		{ JIT, NULL, GREEN, "Java" },
		{ KERNEL, NULL, ORANGE, "kernel" },
		{ ANY, "^L?(java|javax|jdk|net|org|com|io|sun)/|:::", GREEN, "Java" },
		{ ANY, "::", YELLOW, "C++" },
		{ ANY, NULL, RED, "native" },
	} },
	{ "js", "yellow", {
		SEPARATOR,
		{ KERNEL, NULL, ORANGE, "kernel" },
		{ JIT, "/", GREEN, "JavaScript" },
		{ JIT, NULL, AQUA, "built in" },
		{ ANY, "::", YELLOW, "C++" },
		{ ANY, "^[^/]*/.*[.][cm]?js", GREEN, "JavaScript" },
		{ ANY, ":", AQUA, "built in" },
		{ ANY, NULL, RED, "native" },
	} },
	{ "perl", "yellow", {
		SEPARATOR,
		{ KERNEL, NULL, ORANGE, "kernel" },
		{ ANY, "::", YELLOW, "C++" },
		{ ANY, "Perl|[.]pl", GREEN, "Perl" },
		{ ANY, NULL, RED, "native" },
	} },
	{ "python", "yellow", {
		SEPARATOR,
		{ KERNEL, NULL, ORANGE, "kernel" },
		{ ANY, "site-packages", AQUA, "packages" },
		{ ANY, "python[0-9.]*/|<built-in|<method|<frozen", YELLOW, "standard library" },
		{ ANY, "^py::|[.]py", GREEN, "Python" },
		{ ANY, NULL, RED, "native" },
	} },
	{ "rust", "yellow", {
		SEPARATOR,
		{ KERNEL, NULL, RED, "kernel" },
		{ ANY, "(^|`)<?(core|std|alloc)::", ORANGE, "standard library" },
		{ ANY, "::", AQUA, "Rust" },
		{ ANY, NULL, YELLOW, "native" },
	} },
	PLAIN("red", "grey", RED),
	PLAIN("green", "grey", GREEN),
	PLAIN("blue", "grey", BLUE),
	PLAIN("aqua", "grey", AQUA),
	PLAIN("yellow", "grey", YELLOW),
	PLAIN("purple", "grey", PURPLE),
	PLAIN("orange", "grey", ORANGE),
	{},
};
/* clang-format on */

static const struct background backgrounds[] = {
	{ "paper", 0xfdfcfa, 0xfdfcfa }, { "yellow", 0xeeeeee, 0xeeeeb0 },
	{ "blue", 0xeeeeee, 0xe0e0ff },	 { "green", 0xeef2ee, 0xe0ffe0 },
	{ "grey", 0xf8f8f8, 0xe8e8e8 },	 {},
};

const struct palette *palette__by_name(const char *name)
{
	for (const struct palette *palette = palettes; palette->name; palette++) {
		if (!name || !strcmp(palette->name, name))
			return palette;
	}
	return NULL;
}

bool background__parse(struct background *background, const char *text)
{
	for (const struct background *row = backgrounds; row->name; row++) {
		if (!strcmp(row->name, text)) {
			*background = *row;
			return true;
		}
	}

	int color = color__parse(text);

	*background = (struct background){ text, color, color };
	return color >= 0;
}

int painter__init(struct painter *painter, const struct palette *palette, bool by_prefix)
{
	*painter = (struct painter){ .palette = palette, .by_prefix = by_prefix };
	for (u32 i = 0; i < PALETTE_MAX_RULES; i++) {
		const char *pattern = palette->rules[i].pattern;

		if (!pattern)
			continue;
		if (regcomp(&painter->patterns[i], pattern, REG_EXTENDED | REG_NOSUB))
			return -ENOMEM;
		painter->compiled |= 1U << i;
	}
	return 0;
}

void painter__exit(struct painter *painter)
{
	for (u32 i = 0; i < PALETTE_MAX_RULES; i++) {
		if (painter->compiled & 1U << i)
			regfree(&painter->patterns[i]);
	}
}

/* FNV-1a over at most @limit characters, and a last round for the top bits. */
static u32 hash_name(const char *name, u32 limit)
{
	u32 hash = 0x811c9dc5;

	for (; *name && limit; limit--)
		hash = (hash ^ ((u8)*name < 0x80 ? (u8)*name++ : text__next(&name))) * 0x01000193;
	return (hash ^ hash >> 15) * 0x9e3779b1;
}

u32 painter__color(struct painter *painter, const char *name, u32 kind, bool inlined)
{
	const struct palette_rule *rules = painter->palette->rules;
	u32 i = 0, hash = hash_name(name, UINT32_MAX);

	while (!(rules[i].kinds & KIND_BIT(kind, inlined)) ||
	       (rules[i].pattern && regexec(&painter->patterns[i], name, 0, NULL, 0)))
		i++;
	painter->used |= 1U << i;

	u32 hue = (painter->by_prefix ? hash_name(name, 3) : hash) >> 24;

	return color__mix(color__mix(rules[i].from, rules[i].to, hue), COLOR_WHITE,
			  hash >> 16 & 31);
}

void palette__put_json(const struct palette *palette, struct outbuf *out)
{
	for (u32 i = 0; i < PALETTE_MAX_RULES && palette->rules[i].kinds; i++) {
		const struct palette_rule *rule = &palette->rules[i];

		outbuf__printf(out, "%c[%u,\"%s\",%u,%u,\"%s\"]", i ? ',' : '[', rule->kinds,
			       rule->pattern ?: "", rule->from, rule->to, rule->legend ?: "");
	}
	outbuf__putc(out, ']');
}

u32 color__of_change(struct change change, bool negate)
{
	if (!change.significant)
		return COLOR_UNCHANGED;

	double relative = fabs(change.after - change.before) / fmax(change.after, change.before);
	u32 depth = (u32)(sqrt(relative) * 256);

	return (change.after > change.before) != negate ? color__mix(0xfde0da, 0xf0564a, depth) :
							  color__mix(0xdce9fb, 0x4f92ea, depth);
}

u32 color__of_share(double share)
{
	return color__mix(0xfdeea8, 0xee5a3c, (u32)(sqrt(fmin(share, 1)) * 256));
}

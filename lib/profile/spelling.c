// SPDX-License-Identifier: GPL-2.0-only
#include "profile/spelling.h"

#include <fnmatch.h>

#include "base/demangle.h"
#include "base/jit_name.h"

bool spelling__is_jit(const char *symbol)
{
	static const char *const patterns[] = { "JS:[!:]*", "LazyCompile:[!:]*", "py::*:[!:]*.py",
						"L*;*" };

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		if (*symbol == *patterns[i] && !fnmatch(patterns[i], symbol, 0))
			return true;
	}
	return false;
}

static int add_jit_frames(struct profile *profile, const char *symbol, image_id image, bool inlined)
{
	struct outbuf name CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	int frame = 0;

	for (; symbol && frame >= 0; name.length = 0, inlined = true) {
		struct jit_source source;

		symbol = jit_name__read(symbol, &name, &source);

		int function = outbuf__string(&name) ?
				       profile__function(profile, name.data, image, 0) :
				       -ENOMEM;
		int file = string_pool__add_bytes(&profile->strings, source.file ?: "",
						  source.file_length);

		if (function < 0 || file < 0)
			return -ENOMEM;
		frame = profile__frame(
			profile, (struct frame){ frame, function, file, source.line, inlined });
	}
	return frame;
}

int spelling__frames(struct profile *profile, const char *symbol, image_id image, bool inlined)
{
	struct outbuf name CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	demangle(&name, symbol);
	if (!outbuf__string(&name))
		return -ENOMEM;
	if (profile->images.at[image].kind == IMAGE_JIT)
		return add_jit_frames(profile, name.data, image, inlined);

	int function = profile__function(profile, name.data, image, 0);

	return function < 0 ? function :
			      profile__frame(profile, (struct frame){ .function = function,
								      .inlined = inlined });
}

static int trim_name(struct profile *profile, struct function *function)
{
	const char *start = profile__text(profile, function->name), *end = start + strlen(start);

	start += strspn(start, " \t");
	while (end > start && strchr(" \t", end[-1]))
		end--;
	if (end - start > 4 && (!strncmp(end - 4, "_[0]", 4) || !strncmp(end - 4, "_[1]", 4)))
		end -= 4;

	int name = string_pool__add_bytes(&profile->strings, start, end - start);

	function->name = name < 0 ? function->name : (string_id)name;
	return name < 0 ? name : 0;
}

/* The frame that stands for @id now, or -ENOMEM. */
static int update_frame(struct profile *profile, frame_id id)
{
	struct frame old = profile->frames.at[id];
	struct function function = profile->functions.at[old.function];
	const struct image *image = &profile->images.at[function.image];
	const char *name = profile__text(profile, function.name);

	if (old.outer || function.flags ||
	    !(image->path ? image->kind == IMAGE_JIT : spelling__is_jit(name)))
		return (int)id;

	int frame = add_jit_frames(profile, name, function.image, old.inlined);

	if (frame < 0 || !old.file)
		return frame;

	struct frame new = profile->frames.at[frame];

	return profile__frame(profile, (struct frame){ new.outer, new.function, old.file, old.line,
						       new.inlined });
}

int spelling__update(struct profile *profile)
{
	int *updated = calloc(profile->frames.nr, sizeof(*updated));
	int err = updated ? 0 : -ENOMEM;

	for (function_id id = 1; !err && id < profile->functions.nr; id++) {
		if (!profile->images.at[profile->functions.at[id].image].path)
			err = trim_name(profile, &profile->functions.at[id]);
	}
	table__unhash(&profile->functions);
	table__unhash(&profile->frames);
	for (location_id id = 1; !err && id < profile->locations.nr; id++) {
		frame_id *frame = &profile->locations.at[id].frame;

		if (*frame && !updated[*frame])
			updated[*frame] = update_frame(profile, *frame);
		if (updated[*frame] < 0)
			err = -ENOMEM;
		else
			*frame = updated[*frame];
	}
	free(updated);
	return err;
}

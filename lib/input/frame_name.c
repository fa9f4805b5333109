// SPDX-License-Identifier: GPL-2.0-only
#include "input/frame_name.h"

#include "base/text.h"

/* Takes a suffix such as "_[k]" off *@name. Returns its letter, or 0 if there is none. */
static char take_mark(struct span *name)
{
	if (span__length(*name) <= 4 || memcmp(name->end - 4, "_[", 2) != 0 ||
	    name->end[-1] != ']' || !name->end[-2] || !strchr("kjiw01", name->end[-2]))
		return 0;
	name->end -= 4;
	/* async-profiler tells interpreted and C1 code from fully compiled code. */
	return is_digit(name->end[2]) ? 'j' : name->end[2];
}

int frame_name__folded_location(struct profile *profile, struct span name)
{
	struct outbuf text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	name = span__trim(name);

	char mark = take_mark(&name);
	enum image_kind kind = mark == 'k' ? IMAGE_KERNEL :
			       mark == 'j' ? IMAGE_JIT :
			       mark == 'w' ? IMAGE_OFF_CPU :
					     IMAGE_USER;

	/* PHP puts a NUL in the name of an anonymous class. */
	for (const char *nul; (nul = memchr(name.start, 0, span__length(name)));
	     name.start = nul + 1) {
		outbuf__write(&text, name.start, nul - name.start);
		text__put(&text, REPLACEMENT_CHARACTER);
	}
	return span__copy(name, &text) ?
		       profile__named_location(profile, text.data, kind, mark == 'i') :
		       -ENOMEM;
}

int frame_name__source_location(struct profile *profile, const char *name, const char *path,
				u32 line, enum image_kind kind)
{
	int image = profile__image(profile, path, "", kind, 0);

	if (image < 0)
		return image;

	int function = *name ? profile__function(profile, name, image, 0) :
			       profile__unnamed_function(profile, image);
	int frame = function < 0 ?
			    function :
			    profile__frame(profile, (struct frame){ 0, function,
								    profile->images.at[image].path,
								    line, false });

	return frame < 0 ? frame :
			   profile__location(profile,
					     (struct location){ .image = image, .frame = frame });
}

// SPDX-License-Identifier: GPL-2.0-only
/* Any bytes as the file of an image: no bad access, no leak, and every location gets a frame. */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "symbols/symbolizer.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static const struct search_paths paths = {};
	struct profile profile CLEANUP(profile__exit);
	int fd = memfd_create("image", 0);
	char path[32];
	struct image_ref ref = { .path = path, .build_id = "" };

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	if (profile__init(&profile) || write(fd, data, size) != (ssize_t)size)
		abort();

	struct symbolizer *symbolizer = symbolizer__new(&paths, true, true);
	int image = profile__image(&profile, path, "", IMAGE_USER, 0);

	if (!symbolizer || image < 0 || symbolizer__add_image(symbolizer, image, &ref))
		abort();
	for (u64 offset = 0; offset < size && offset < 0x2000; offset += 11) {
		struct location location = { .offset = offset, .image = image };

		if (array__push(&profile.locations, location) < 0)
			abort();
	}
	if (!symbolizer__name(symbolizer, &profile)) {
		for (location_id id = 1; id < profile.locations.nr; id++) {
			if (!profile.locations.at[id].frame)
				abort();
		}
	}
	symbolizer__free(symbolizer);
	close(fd);
	return 0;
}

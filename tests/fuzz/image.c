// SPDX-License-Identifier: GPL-2.0-only
/*
 * Any bytes as the file of an image, and from a second ELF header on as its .dwp package: no bad
 * access, no leak, and every location gets a frame.
 */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "symbols/symbolizer.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

static void write_package(const char *path, const u8 *data, size_t size)
{
	const u8 *start = size ? memmem(data + 1, size - 1, ELFMAG, SELFMAG) : NULL;
	FILE *file = start ? fopen(path, "wx") : NULL;

	if (file && (!fwrite(start, data + size - start, 1, file) || fclose(file)))
		abort();
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char package[48];
	struct debug_file file = { package, "" };
	struct search_paths paths = { .debug_dirs = { .at = &file, .nr = 1 } };
	struct profile profile CLEANUP(profile__exit);
	int fd = memfd_create("image", 0);
	char path[32];
	struct image_ref ref = { .path = path, .build_id = "" };

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	if (profile__init(&profile) || write(fd, data, size) != (ssize_t)size)
		abort();
	snprintf(package, sizeof(package), "/tmp/flame-fuzz-%d.dwp", getpid());
	write_package(package, data, size);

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
	unlink(package);
	return 0;
}

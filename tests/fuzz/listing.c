// SPDX-License-Identifier: GPL-2.0-only
/* Any bytes as a binary whose code is listed. No source file is opened. */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "annotate/instructions.h"
#include "annotate/source_file.h"

#define MAX_CODE 4096

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

static void list(struct profile *profile, struct binary *binary, function_id function)
{
	struct source_reader reader CLEANUP(source_reader__exit);
	u64 left = MAX_CODE;

	if (source_reader__init(&reader, binary, &(pattern_list){}))
		return;
	array__for_each(symbol, &binary->image.symbols) {
		struct listing listing = { .function = function,
					   .size = symbol->end - symbol->start,
					   .address = symbol->start };

		if (listing.size > left)
			continue;
		left -= listing.size;
		if (array__push(&profile->listings, listing) < 0 ||
		    source_reader__add_checksums(&reader, symbol->start))
			return;
	}
	if (!instructions__add(profile, binary, 0) && !profile__has_ordered_listings(profile))
		abort();
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct profile profile CLEANUP(profile__exit);
	struct search_paths paths = {};
	struct binary binary;
	int fd = memfd_create("image", 0);
	char path[32];

	/* Running objdump would take all the time. */
	setenv("PATH", "/nonexistent", 1);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	if (profile__init(&profile) || write(fd, data, size) != (ssize_t)size)
		abort();

	int image = profile__image(&profile, path, "", IMAGE_USER, 0);

	if (!binary__init(&binary, &paths, &profile, image))
		list(&profile, &binary, profile__function(&profile, "f", image, 0));
	binary__exit(&binary);
	close(fd);
	return 0;
}

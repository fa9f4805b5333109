// SPDX-License-Identifier: GPL-2.0-only
#include "output/export/pprof_mappings.h"

#include "elf/segments.h"

#define PAGE_MASK 0xfffULL

/*
 * The model knows where a file was mapped, but not from which offset on. Any span that holds
 * the addresses is true, but Go's pprof disassembles as if it began with the segment.
 */
static int widen_to_segment(struct pprof_mapping *mapping, const char *path)
{
	struct segments segments = {};
	int err = segments__read_path(&segments, path);

	array__for_each(segment, &segments) {
		u64 from = segment->offset & ~PAGE_MASK, to = segment->offset + segment->size;

		if (segment->executable && from <= mapping->from && mapping->to <= to + PAGE_MASK)
			*mapping = (struct pprof_mapping){ mapping->image, from,
							   (to + PAGE_MASK) & ~PAGE_MASK };
	}
	array__exit(&segments);
	return err;
}

static bool is_program(const struct profile *profile, const struct image *image)
{
	const char *path = profile__text(profile, image->path);

	return image->kind == IMAGE_USER && *path != '[' && !strstr(basename(path), ".so");
}

static int add_mapping(struct pprof_mappings *mappings, const struct profile *profile,
		       struct pprof_mapping mapping)
{
	const struct image *image = &profile->images.at[mapping.image];

	if ((image->kind == IMAGE_USER &&
	     widen_to_segment(&mapping, profile__text(profile, image->path))) ||
	    array__push(mappings, mapping) < 0)
		return -ENOMEM;
	mappings->ids[mapping.image] = mappings->nr;
	return 0;
}

int pprof_mappings__init(struct pprof_mappings *mappings, const struct profile *profile,
			 const location_id *locations, u32 nr)
{
	struct pprof_mapping *by_image = calloc(profile->images.nr, sizeof(*by_image));

	*mappings = (struct pprof_mappings){ .ids = calloc(profile->images.nr, sizeof(u32)) };

	int err = by_image && mappings->ids ? 0 : -ENOMEM;

	for (u32 i = 0; !err && i < nr; i++) {
		const struct location *location = &profile->locations.at[locations[i]];
		struct pprof_mapping *mapping = &by_image[location->image];

		mapping->image = location->image;
		if (!mapping->to || location->offset < mapping->from)
			mapping->from = location->offset & ~PAGE_MASK;
		if (location->offset >= mapping->to)
			mapping->to = saturating_add(location->offset | PAGE_MASK, 1);
	}
	for (int programs = 1; programs >= 0; programs--) {
		for (image_id id = 1; !err && id < profile->images.nr; id++) {
			const struct image *image = &profile->images.at[id];

			if (image->path && by_image[id].to &&
			    is_program(profile, image) == programs)
				err = add_mapping(mappings, profile, by_image[id]);
		}
	}
	free(by_image);
	return err;
}

void pprof_mappings__exit(struct pprof_mappings *mappings)
{
	array__exit(mappings);
	free(mappings->ids);
}

// SPDX-License-Identifier: GPL-2.0-only
#include "fold/sites.h"

#include <fnmatch.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/pages.h"
#include "profile/listing.h"

#define CACHE_SIZE (sizeof(struct cache_line) << CACHE_BITS)

/* How the names of the kernel's entries from an interrupt or a fault begin. */
static const char *const interrupt_entries[] = {
	"asm_sysvec_", "asm_exc_", "asm_common_interrupt", "el1h_64_irq", "el1h_64_sync",
};

/* A copy of /proc/kallsyms that was made without privilege. perf names code by it all the same. */
static bool is_all_zeros(const char *path)
{
	struct stat st;
	FILE *file = !stat(path, &st) && S_ISREG(st.st_mode) ? fopen(path, "re") : NULL;
	bool zeros = file;
	char line[1024];

	while (zeros && fgets(line, sizeof(line), file))
		zeros = !strtoull(line, NULL, 16);
	if (file)
		fclose(file);
	return zeros;
}

int sites__init(struct sites *sites, struct profile *profile, struct images *images,
		struct jit *jit, struct symbolizer *symbolizer, const struct resolver *resolver,
		const char *kallsyms)
{
	*sites = (struct sites){ .profile = profile,
				 .images = images,
				 .jit = jit,
				 .symbolizer = symbolizer,
				 .resolver = resolver,
				 .cache = pages__alloc(CACHE_SIZE) };
	sites->kallsyms_is_zeros = kallsyms && is_all_zeros(kallsyms);
	return sites->cache ? 0 : -ENOMEM;
}

void sites__exit(struct sites *sites)
{
	pages__free(sites->cache, CACHE_SIZE);
	table__exit(sites);
}

void sites__renumber(struct sites *sites, const struct copier *copier)
{
	u32 nr = 0;

	array__for_each(site, sites) {
		site->image = copier->images.at[site->image];
		site->location = copier->locations.at[site->location];
		if (site->location)
			sites->at[nr++] = *site;
	}
	sites->nr = nr;
	table__unhash(sites);
}

static struct resolved_address ask_perf(const struct sites *sites, u64 address, bool kernel)
{
	struct resolved_address al = sites->resolver->resolve(sites->resolver->state, address);

	/* perf tries both sides of the kernel's boundary; the chain has said which it is. */
	if (!al.dso || (!kernel && (address >> 63 ? strcmp(al.dso, "[vsyscall]") != 0 :
						    images__is_core_kernel(sites->images, al.dso))))
		return (struct resolved_address){ .offset = address };
	if (kernel && sites->kallsyms_is_zeros)
		al.symbol = NULL;
	return al;
}

static bool is_interrupt_entry(const char *symbol)
{
	for (size_t i = 0; symbol && i < ARRAY_SIZE(interrupt_entries); i++) {
		if (!strncmp(symbol, interrupt_entries[i], strlen(interrupt_entries[i])))
			return true;
	}
	return false;
}

/* A new thread returns to the very start of ret_from_fork, which has made no call. */
static bool starts_thread(const struct sites *sites, u64 address, struct resolved_address *al)
{
	if (al->symbol && al->offset + 1 < al->symbol_end)
		return false;

	struct resolved_address next = ask_perf(sites, address + 1, true);

	if (next.dso != al->dso || !next.symbol || next.distance ||
	    strncmp(next.symbol, "ret_from_fork", 13) != 0)
		return false;
	*al = next;
	return true;
}

/* Returns the site's id. @symbol is perf's, or NULL. */
static int add_site(struct sites *sites, struct site key, const char *symbol, u32 distance)
{
	int id = table__intern(sites, &key, offsetof(struct site, location));

	if (id < 0 || sites->at[id].location)
		return id;

	struct location new = { key.offset, key.image, 0, key.after_call ? LOCATION_RETURN : 0 };
	const struct image *image = &sites->profile->images.at[key.image];

	if (symbol && image->kind == IMAGE_KERNEL &&
	    !profile__is_core_kernel(sites->profile, image))
		new.flags |= (distance + 1) << LOCATION_DISTANCE_SHIFT;

	int location = array__push(&sites->profile->locations, new);

	if (location < 0 ||
	    (symbol && symbolizer__hint(sites->symbolizer, location, symbol, distance)))
		return -ENOMEM;
	sites->at[id].location = location;
	return id;
}

static int find_in_jit(struct sites *sites, const struct sample *sample, s32 pid, u64 address,
		       bool after_call)
{
	struct jit_match match;
	int image = jit__find(sites->jit, pid, sample, address, &match);

	if (image < 0)
		return image;

	struct site key = {
		.offset = address, .image = image, .symbol = match.id, .after_call = after_call
	};
	u32 nr_known = sites->nr;

	if (match.name && !strncmp(match.name, "py::", 4))
		key.rule = unwind_rule__for_python(match.size, address - match.start);

	int id = add_site(sites, key, NULL, 0);

	if (id < (int)nr_known)
		return id;
	return jit__add_location(sites->jit, pid, sample, sites->at[id].location, &match) ?: id;
}

static int find_through_perf(struct sites *sites, const struct sample_context *context, u64 address,
			     bool kernel, bool after_call)
{
	struct images *images = sites->images;
	struct resolved_address al = ask_perf(sites, address, kernel);
	int image = 0;

	if (kernel && after_call && al.dso && starts_thread(sites, address, &al)) {
		address++;
		after_call = false;
	}
	if (!kernel && al.dso && !fnmatch(PERF_MAP_PREFIX "[0-9]*.map", al.dso, 0))
		return find_in_jit(sites, context->sample,
				   (s32)strtol(al.dso + strlen(PERF_MAP_PREFIX), NULL, 10), address,
				   after_call);
	if (al.dso)
		image = images__find(images, context, address, &al, kernel);
	else if (kernel)
		image = profile__image(sites->profile, "", "", IMAGE_KERNEL, 0);
	if (image < 0)
		return image;

	struct site key = { .offset = al.offset, .image = image, .after_call = after_call };

	if (kernel && al.dso && images__is_core_kernel(images, al.dso))
		key.offset = address;
	if (kernel && al.symbol) {
		key.symbol = hash__bytes(al.symbol, strlen(al.symbol));
		key.interrupts = is_interrupt_entry(al.symbol);
	}
	return add_site(sites, key, al.symbol, al.distance);
}

/* .NET maps its JIT code twice, from a file in memory. */
static bool holds_jit_code(const struct map *map)
{
	return !strcmp(map->path, "//anon") || !strncmp(map->path, "/memfd:doublemapper", 19);
}

/* perf is the last resort: at our first question it reads all the kernel's symbols. */
static int find(struct sites *sites, const struct sample_context *context, u64 address, bool kernel,
		bool after_call)
{
	if (kernel || !context->maps || maps__are_empty(context->maps))
		return find_through_perf(sites, context, address, kernel, after_call);

	const struct map *map = maps__find(context->maps, address);
	struct site key = { .offset = address, .after_call = after_call };

	if (map && holds_jit_code(map))
		return find_in_jit(sites, context->sample, map->pid, address, after_call);
	if (map) {
		int image = images__find_mapped(sites->images, context, map);

		if (image <= 0)
			return image ?:
				       find_through_perf(sites, context, address, false,
							 after_call);
		key.image = image;
		key.offset += map->offset - map->start;
	}
	return add_site(sites, key, NULL, 0);
}

int sites__resolve(struct sites *sites, const struct sample_context *context, u64 address,
		   bool kernel, bool after_call, struct cache_line *line, u32 tag)
{
	after_call = after_call && address;

	int id = find(sites, context, address - after_call, kernel, after_call);

	if (line && id >= 0) {
		memmove(line->ways + 1, line->ways, sizeof(*line) - sizeof(*line->ways));
		line->ways[0] = (struct cached_address){ address, tag, id };
	}
	return id;
}

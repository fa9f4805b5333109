// SPDX-License-Identifier: GPL-2.0-only
#include "sites.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/pages.h"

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

int sites__init(struct sites *sites, struct images *images, const char *kallsyms)
{
	*sites = (struct sites){ .images = images, .cache = pages__alloc(CACHE_SIZE) };
	sites->kallsyms_is_zeros = kallsyms && is_all_zeros(kallsyms);
	return sites->cache ? 0 : -ENOMEM;
}

void sites__exit(struct sites *sites)
{
	pages__free(sites->cache, CACHE_SIZE);
	table__exit(sites);
}

static void ask_perf(const struct sites *sites, const struct origin *origin, u64 address,
		     bool kernel, struct perf_dlfilter_al *al)
{
	/* With a size that covers the later ->priv, newer perfs allocate on every call. */
	al->size = offsetof(struct perf_dlfilter_al, comm) + sizeof(al->comm);

	bool failed = perf_dlfilter_fns.resolve_address(origin->ctx, address, al);

	/* perf tries both sides of the kernel's boundary; the chain has said which it is. */
	if (failed || !al->dso ||
	    (!kernel && (address >> 63 ? strcmp(al->dso, "[vsyscall]") != 0 :
					 images__is_core_kernel(sites->images, al->dso))))
		*al = (struct perf_dlfilter_al){ .addr = address };
	else if (kernel && sites->kallsyms_is_zeros)
		al->sym = NULL;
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
static bool starts_thread(const struct sites *sites, const struct origin *origin, u64 address,
			  struct perf_dlfilter_al *al)
{
	struct perf_dlfilter_al next;

	if (al->sym && al->addr + 1 < al->sym_end)
		return false;
	ask_perf(sites, origin, address + 1, true, &next);
	if (next.dso != al->dso || !next.sym || next.symoff ||
	    strncmp(next.sym, "ret_from_fork", 13) != 0)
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
	int location = array__push(&sites->images->profile->locations, new);

	if (location < 0 ||
	    (symbol && symbolizer__hint(sites->images->symbolizer, location, symbol, distance)))
		return -ENOMEM;
	sites->at[id].location = location;
	return id;
}

static int find_through_perf(struct sites *sites, const struct origin *origin, u64 address,
			     bool kernel, bool after_call)
{
	struct images *images = sites->images;
	struct perf_dlfilter_al al;
	int image = 0;

	ask_perf(sites, origin, address, kernel, &al);
	if (kernel && after_call && al.dso && starts_thread(sites, origin, address, &al)) {
		address++;
		after_call = false;
	}
	if (al.dso)
		image = images__find(images, origin, address, &al, kernel);
	else if (kernel)
		image = profile__image(images->profile, "", "", IMAGE_KERNEL, 0);
	if (image < 0)
		return image;

	struct site key = { .offset = al.addr, .image = image, .after_call = after_call };

	if (kernel && al.dso && images__is_core_kernel(images, al.dso))
		key.offset = address;
	if (kernel && al.sym) {
		key.symbol = hash__bytes(al.sym, strlen(al.sym));
		key.interrupts = is_interrupt_entry(al.sym);
	}
	return add_site(sites, key, al.sym, al.symoff);
}

/* perf is the last resort: at our first question it reads all the kernel's symbols. */
static int find(struct sites *sites, const struct origin *origin, u64 address, bool kernel,
		bool after_call)
{
	if (kernel || !origin->space || !origin->space->root)
		return find_through_perf(sites, origin, address, kernel, after_call);

	const struct mapping *mapping = address_space__find(origin->space, address);
	struct site key = { .offset = address, .after_call = after_call };

	if (mapping) {
		int image = images__find_mapped(sites->images, origin, mapping);

		if (image <= 0)
			return image ?:
				       find_through_perf(sites, origin, address, false, after_call);
		key.image = image;
		key.offset += mapping->offset - mapping->start;
	}
	return add_site(sites, key, NULL, 0);
}

int sites__resolve(struct sites *sites, const struct origin *origin, u64 address, bool kernel,
		   bool after_call, struct cache_line *line, u32 tag)
{
	after_call = after_call && address;

	int id = find(sites, origin, address - after_call, kernel, after_call);

	if (line && id >= 0) {
		memmove(line->ways + 1, line->ways, sizeof(*line) - sizeof(*line->ways));
		line->ways[0] = (struct cached_address){ address, tag, id };
	}
	return id;
}

// SPDX-License-Identifier: GPL-2.0-only
#include "sites.h"

#include <sys/mman.h>

#define CACHE_SIZE (sizeof(struct cache_line) << CACHE_BITS)

/* Code that is returned to but made no call: the byte before it is another function's. */
static const char *const trampolines[] = {
	"__restore_rt",	       "__restore",	  "__kernel_rt_sigreturn", "__kernel_sigreturn",
	"__vdso_rt_sigreturn", "__start_context", "ret_from_fork",	   "ret_from_fork_asm",
};

/* How the names of the kernel's entries from an interrupt or a fault begin. */
static const char *const interrupt_entries[] = {
	"asm_sysvec_", "asm_exc_", "asm_common_interrupt", "el1h_64_irq", "el1h_64_sync",
};

int sites__init(struct sites *sites, struct images *images)
{
	/* Aligned to the CPU's cache lines, and zero without being touched. */
	void *cache =
		mmap(NULL, CACHE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	*sites = (struct sites){ .images = images, .cache = cache == MAP_FAILED ? NULL : cache };
	return sites->cache ? 0 : -ENOMEM;
}

void sites__exit(struct sites *sites)
{
	if (sites->cache)
		munmap(sites->cache, CACHE_SIZE);
	table__exit(sites);
}

static void ask_perf(const struct sites *sites, const struct origin *origin, u64 address,
		     bool kernel, struct perf_dlfilter_al *al)
{
	/* With a size that covers the later ->priv, newer perfs allocate on every call. */
	al->size = offsetof(struct perf_dlfilter_al, comm) + sizeof(al->comm);

	bool failed = perf_dlfilter_fns.resolve_address(origin->ctx, address, al);

	/* perf tries the other side of the kernel's boundary too; the chain has said which it is.
	 */
	if (failed || !al->dso ||
	    (!kernel && (address >> 63 ? strcmp(al->dso, "[vsyscall]") != 0 :
					 images__is_core_kernel(sites->images, al->dso))))
		*al = (struct perf_dlfilter_al){ .addr = address };
}

static bool is_trampoline(const struct perf_dlfilter_al *al)
{
	for (size_t i = 0; al->sym && !al->symoff && i < ARRAY_SIZE(trampolines); i++) {
		if (!strcmp(al->sym, trampolines[i]))
			return true;
	}
	return false;
}

static bool is_interrupt_entry(const char *symbol)
{
	for (size_t i = 0; symbol && i < ARRAY_SIZE(interrupt_entries); i++) {
		if (!strncmp(symbol, interrupt_entries[i], strlen(interrupt_entries[i])))
			return true;
	}
	return false;
}

/* @al is for @address, from which a return address has had its byte taken. */
static int add_location(struct sites *sites, const struct origin *origin, struct site *site,
			u64 address, bool kernel, struct perf_dlfilter_al *al)
{
	struct location location = { site->offset, site->image, 0,
				     site->after_call ? LOCATION_RETURN : 0 };

	site->mapped = al->dso;
	if (site->after_call && al->dso && (!al->sym || al->addr + 1 >= al->sym_end)) {
		struct perf_dlfilter_al next;

		ask_perf(sites, origin, address + 1, kernel, &next);
		if (next.dso == al->dso && is_trampoline(&next)) {
			*al = next;
			location.offset++;
			location.flags = 0;
		}
	}
	site->interrupts = kernel && is_interrupt_entry(al->sym);

	int id = array__push(&sites->images->profile->locations, location);

	if (id < 0)
		return id;
	site->location = id;
	return al->sym ? symbolizer__hint(sites->images->symbolizer, id, al->sym, al->symoff) : 0;
}

int sites__resolve(struct sites *sites, const struct origin *origin, u64 address, bool kernel,
		   bool after_call, struct cache_line *line, u32 tag)
{
	struct site key = { .after_call = after_call && address };
	u64 inside = address - key.after_call;
	struct perf_dlfilter_al al;
	int image = 0;

	ask_perf(sites, origin, inside, kernel, &al);
	if (al.dso)
		image = images__find(sites->images, origin, inside, &al, kernel);
	else if (kernel)
		image = profile__image(sites->images->profile, "", "", IMAGE_KERNEL, 0);
	if (image < 0)
		return image;
	key.image = image;
	key.offset = kernel && al.dso && images__is_core_kernel(sites->images, al.dso) ? inside :
											 al.addr;
	if (kernel && al.sym)
		key.symbol = hash__bytes(al.sym, strlen(al.sym));

	int id = table__intern(sites, &key, offsetof(struct site, location));

	if (id < 0 || (!sites->at[id].location &&
		       add_location(sites, origin, &sites->at[id], inside, kernel, &al)))
		return -ENOMEM;
	if (line) {
		memmove(line->ways + 1, line->ways, sizeof(*line) - sizeof(*line->ways));
		line->ways[0] = (struct cached_address){ address, tag, id };
	}
	return id;
}

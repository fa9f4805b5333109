/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From an address to a site: a place in an image, whichever process ran it.
 * An address is looked up once per epoch; all else is done once per site.
 */
#ifndef FLAME_FOLD_SITES_H
#define FLAME_FOLD_SITES_H

#include "fold/images.h"
#include "fold/jit.h"

struct site {
	u64 offset;
	image_id image;
	u32 symbol; /* tells apart the BPF programs, or JIT code, that have had one address */
	u32 after_call;
	/* The key ends here. */
	location_id location;
	bool interrupts; /* the next frame out was interrupted, and made no call */
	const struct unwind_rule *rule; /* NULL until needed */
};

#define CACHE_WAYS 4
#define CACHE_BITS 14

struct cached_address {
	u64 address;
	u32 tag; /* the epoch, and whether it is a return address */
	u32 site;
};

struct cache_line {
	struct cached_address ways[CACHE_WAYS];
};

struct sites {
	struct profile *profile;
	struct images *images;
	struct jit *jit;
	struct symbolizer *symbolizer;
	const struct resolver *resolver;
	TABLE(struct site);
	struct cache_line *cache;
	bool kallsyms_is_zeros;
};

/*
 * The arguments stay the caller's. @kallsyms is the file that perf was given, or NULL. Returns
 * 0 or -ENOMEM. sites__exit() is safe on all zeros.
 */
int sites__init(struct sites *sites, struct profile *profile, struct images *images,
		struct jit *jit, struct symbolizer *symbolizer, const struct resolver *resolver,
		const char *kallsyms);
void sites__exit(struct sites *sites);

/* Keeps the sites whose locations have been copied. */
void sites__renumber(struct sites *sites, const struct copier *copier);

/* The slow way. It keeps the answer at the front of @line unless that is NULL. */
int sites__resolve(struct sites *sites, const struct sample_context *context, u64 address,
		   bool kernel, bool after_call, struct cache_line *line, u32 tag);

/* The id of the site, or -ENOMEM. A return address is looked up one byte back. */
static inline int sites__find(struct sites *sites, const struct sample_context *context,
			      u64 address, bool kernel, bool after_call)
{
	u32 epoch = kernel ? context->kernel_epoch : context->user_epoch,
	    tag = epoch * 2 + after_call;
	struct cache_line *line = NULL;

	if (likely(epoch != NO_EPOCH)) {
		line = &sites->cache[(address + ((u64)tag << 24)) * 0x9e3779b97f4a7c15ULL >>
				     (64 - CACHE_BITS)];
		for (int i = 0; i < CACHE_WAYS; i++) {
			if (likely(line->ways[i].address == address && line->ways[i].tag == tag))
				return (int)line->ways[i].site;
		}
	}
	return sites__resolve(sites, context, address, kernel, after_call, line, tag);
}

/* Valid until the next site is found. */
static inline const struct site *sites__get(const struct sites *sites, u32 id)
{
	return &sites->at[id];
}

/* NULL when out of memory. */
static inline const struct unwind_rule *sites__unwind_rule(struct sites *sites, u32 id,
							   const struct unwind_arch *arch)
{
	struct site *site = &sites->at[id];

	if (unlikely(!site->rule))
		site->rule = images__unwind_rule(sites->images, site->image, site->offset, arch);
	return site->rule;
}

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* The hash of all tables. It differs from run to run, so no output may depend on it. */
#ifndef FLAME_BASE_HASH_H
#define FLAME_BASE_HASH_H

#include <string.h>

#include "base/types.h"

/* Its address is the seed: with ASLR, input cannot be made to collide. */
extern const char hash_seed __attribute__((visibility("hidden")));

static inline u64 hash__mix(u64 hash, u64 word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
	return hash ^ (hash >> 29);
}

static inline u32 hash__bytes(const void *bytes, size_t size)
{
	u64 hash = (uintptr_t)&hash_seed + size, word;
	const char *at = bytes;

	for (; size >= 8; size -= 8, at += 8) {
		memcpy(&word, at, 8);
		hash = hash__mix(hash, word);
	}
	if (size) {
		word = 0;
		memcpy(&word, at, size);
		hash = hash__mix(hash, word);
	}
	return (hash * 0xd6e8feb86659fd93ULL) >> 32;
}

#endif

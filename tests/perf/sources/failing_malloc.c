// SPDX-License-Identifier: GPL-2.0-only
/*
 * For LD_PRELOAD. Fails the allocation number $FAIL_AT of those that flame.so and
 * perf-flame make themselves, and then creates the file "failed". $SPARED is the
 * offset and size, in hex, of a function whose allocations do not count.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* NOLINTBEGIN: glibc's names */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t nr, size_t size);
void *__libc_realloc(void *old, size_t size);
/* NOLINTEND */

static bool fails(void *caller)
{
	static atomic_long count;
	struct dl_find_object object;
	static void *_Atomic others[16];
	Dl_info info;

	/* dladdr() is slow, and most calls are perf's. */
	if (_dl_find_object(caller, &object))
		return false;

	void *_Atomic *other = &others[(size_t)object.dlfo_map_start / 4096 % 16];

	if (*other == object.dlfo_map_start || !dladdr(caller, &info))
		return false;
	if (!strstr(basename(info.dli_fname), "flame")) {
		*other = object.dlfo_map_start;
		return false;
	}

	char *rest;
	size_t spared = strtoul(getenv("SPARED") ?: "", &rest, 16);

	if ((size_t)((char *)caller - (char *)info.dli_fbase) - spared < strtoul(rest, NULL, 16))
		return false;
	if (++count != strtol(getenv("FAIL_AT") ?: "0", NULL, 10))
		return false;
	close(creat("failed", 0600));
	errno = ENOMEM;
	return true;
}

void *malloc(size_t size)
{
	return fails(__builtin_return_address(0)) ? NULL : __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
	return fails(__builtin_return_address(0)) ? NULL : __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
	return fails(__builtin_return_address(0)) ? NULL : __libc_realloc(ptr, size);
}

void *reallocarray(void *ptr, size_t nmemb, size_t size)
{
	if (__builtin_mul_overflow(nmemb, size, &size) || fails(__builtin_return_address(0)))
		return NULL;
	return __libc_realloc(ptr, size);
}

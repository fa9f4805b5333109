// SPDX-License-Identifier: GPL-2.0-only
#include "input/perf_names.h"

#include <fnmatch.h>

/* The PMUs that each count one kind of core. */
static const char *const core_pmus[] = {
	"cpu_core/*", "cpu_atom/*", "cpu_lowpower/*", "armv[789]_*/*", "apple_*_pmu/*",
};

void perf_names__write_event(const char *name, struct outbuf *out)
{
	const char *first = strchr(name, '/'), *last = strrchr(name, '/');

	for (size_t i = 0; first != last && i < ARRAY_SIZE(core_pmus); i++) {
		if (!fnmatch(core_pmus[i], name, 0)) {
			outbuf__write(out, first + 1, last - first - 1);
			outbuf__printf(out, "%s%s", last[1] && last[1] != ':' ? ":" : "", last + 1);
			return;
		}
	}
	outbuf__puts(out, name);
}

bool perf_names__is_event(const char *name, const char *bare)
{
	size_t length = strlen(bare);

	return !strncmp(name, bare, length) && strchr(":/", name[length]);
}

bool perf_names__is_jit(const char *path)
{
	return !fnmatch("*/perf-[0-9]*.map", path, 0) || !fnmatch("*/jitted-[0-9]*.so", path, 0) ||
	       !strncmp(path, "[JIT]", 5);
}

enum image_kind perf_names__image_kind(const char *path, u64 address)
{
	static const char *const kernel_files[] = {
		"\\[kernel.*", "\\[guest.kernel*", "*.ko", "*.ko.?z", "*.ko.zst", "*/vmlinux*",
	};

	if (perf_names__is_jit(path))
		return IMAGE_JIT;
	for (size_t i = 0; i < ARRAY_SIZE(kernel_files); i++) {
		if (!fnmatch(kernel_files[i], path, 0))
			return IMAGE_KERNEL;
	}
	/* A module may be only "[xfs]". */
	return *path && *path != '/' && address >> 56 == 0xff && strcmp(path, "[vsyscall]") != 0 ?
		       IMAGE_KERNEL :
		       IMAGE_USER;
}

// SPDX-License-Identifier: GPL-2.0-only
#include "keeper.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "common/message.h"
#include "symbols/build_id_cache.h"

static void report(struct keeper *keeper, int err)
{
	if (err && !keeper->has_failed)
		message("cannot write %s: %s. The graph does not depend on it", keeper->path,
			strerror(-err));
	keeper->has_failed |= err != 0;
}

struct perf_writer *keeper__init(struct keeper *keeper, const char *path,
				 const struct header *header)
{
	char old[PATH_MAX];
	struct stat status;

	*keeper = (struct keeper){ .path = path, .fd = -1 };
	if (!path)
		return NULL;
	/* A limit on the size of files is a full disk, not a way to die. */
	signal(SIGXFSZ, SIG_IGN);
	snprintf(old, sizeof(old), "%s.old", path);
	if (stat(path, &status) || !status.st_size || !rename(path, old))
		keeper->fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	if (keeper->fd < 0) {
		report(keeper, -errno);
		return NULL;
	}
	perf_writer__init(&keeper->writer, header, keeper->fd);
	return &keeper->writer;
}

void keeper__check(struct keeper *keeper)
{
	report(keeper, perf_writer__error(&keeper->writer));
}

bool keeper__finish(struct keeper *keeper, const struct profile *profile,
		    const struct search_paths *paths)
{
	if (!keeper->path || keeper->fd < 0)
		return !keeper->has_failed;
	array__for_each(image, &profile->images) {
		struct image_ref ref = { profile__text(profile, image->path),
					 profile__text(profile, image->build_id),
					 .kind = image->kind };

		if (!*ref.build_id)
			continue;
		perf_writer__add_build_id(&keeper->writer, ref.path, ref.build_id,
					  ref.kind == IMAGE_KERNEL);
		/* As for perf record, the cache is a convenience. With --symfs it is not ours. */
		if (!paths->symfs &&
		    (ref.kind != IMAGE_KERNEL || keeper->writer.header->kernel_text))
			build_id_cache__add(paths, &ref);
	}
	report(keeper, perf_writer__finish(&keeper->writer));
	report(keeper, close(keeper->fd) ? -errno : 0);
	perf_writer__exit(&keeper->writer);
	keeper->fd = -1;
	return !keeper->has_failed;
}

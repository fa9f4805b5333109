// SPDX-License-Identifier: GPL-2.0-only
#include "common/handover.h"

#include <unistd.h>

#include "embed/embed.h"

#define MAX_SIZE (1ULL << 32) /* the format's limits are lower */

int handover__send(int fd, struct profile *profile, u64 date, bool is_last)
{
	struct outbuf packed CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct outbuf head CLEANUP(outbuf__exit) = { .fd = fd };
	int err = timeline__sort(&profile->timeline) ?: embed__pack(profile, false, &packed);

	if (err)
		return err;
	outbuf__write(&head, &(struct handover){ packed.length, date, is_last },
		      sizeof(struct handover));
	packed.fd = fd;
	return outbuf__flush(&head) ?: outbuf__flush(&packed);
}

/* Returns 1, 0 if it ends before that, or a negative errno. */
static int read_all(int fd, void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t got = TEMP_FAILURE_RETRY(read(fd, (char *)bytes + done, size - done));

		if (got <= 0)
			return got ? -errno : 0;
		done += got;
	}
	return 1;
}

int handover__receive(int fd, struct handover *handover, struct profile *profile,
		      struct error *error)
{
	int status = read_all(fd, handover, sizeof(*handover));

	if (status <= 0)
		return status;
	if (handover->size >= MAX_SIZE)
		return error__set(error, -EINVAL,
				  "perf has written something other than flame.so's profile");

	u8 *packed = malloc(handover->size);

	status = packed ? read_all(fd, packed, handover->size) : -ENOMEM;
	if (status > 0)
		status = embed__unpack(packed, handover->size, profile, error) ?: 1;
	free(packed);
	return status;
}

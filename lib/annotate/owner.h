/* SPDX-License-Identifier: GPL-2.0-only */
/* Lets root open a file with no more rights than another user has. */
#ifndef FLAME_ANNOTATE_OWNER_H
#define FLAME_ANNOTATE_OWNER_H

#include <sys/types.h>

/* "nobody", who may read only what everyone may. */
#define OWNER_UNKNOWN 65534

/* As open_plain_file(), if each of @owners that is not 0 may read the file. */
int owner__open(const uid_t owners[2], const char *path);

#endif

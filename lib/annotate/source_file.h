/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads the source files that a binary's debug info names. Those names may be a stranger's, so
 * only regular text files of a bounded size are read, and root reads as the binary's owner.
 */
#ifndef FLAME_ANNOTATE_SOURCE_FILE_H
#define FLAME_ANNOTATE_SOURCE_FILE_H

#include "annotate/binary.h"
#include "profile/filter.h"

struct source_reader {
	struct binary *binary;
	const pattern_list *maps; /* "OLD=NEW" */
	uid_t owners[2]; /* of the code and of its DWARF; 0 asks for nothing */
	struct timespec built;
	struct string_pool paths; /* the files that have a checksum */
	ARRAY(const u8 *) checksums; /* by their ids */
	TABLE(Dwarf_Off) units; /* which those are from */
	struct line_table table;
	size_t bytes_left;
	struct outbuf path;

	/* The last file. */
	struct outbuf text; /* empty if it could not be read */
	const char *remark; /* NULL, or such as "was not found" */
};

/* Returns 0 or -ENOMEM, like the others. source_reader__exit() follows either. */
int source_reader__init(struct source_reader *reader, struct binary *binary,
			const pattern_list *maps);
void source_reader__exit(struct source_reader *reader);

/* Learns the checksums of the files that the code at @address was compiled from. */
int source_reader__add_checksums(struct source_reader *reader, u64 address);

/* Sets ->text and ->remark. */
int source_reader__read(struct source_reader *reader, const char *path);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps a pipe's records as a perf.data in file format. A sample whose stack has been unwound
 * is stored with the chain in place of its registers and its copy of the stack. The first
 * error sticks, and later calls do nothing.
 */
#ifndef FLAME_PERFDATA_WRITER_H
#define FLAME_PERFDATA_WRITER_H

#include "perfdata/header.h"
#include "perfdata/sample.h"

struct perf_writer {
	const struct header *header;
	struct outbuf out;
	u64 data_start;
	struct time_span times; /* of the samples */
	struct outbuf build_ids;
	u64 round_time; /* when the last round ended */

	/* The last sample waits here until it is known what becomes of it. */
	struct outbuf held;
	struct record held_record;
};

/* @header, which is in our byte order, and @fd stay the caller's. */
void perf_writer__init(struct perf_writer *writer, const struct header *header, int fd);

/* Safe on all zeros. */
void perf_writer__exit(struct perf_writer *writer);

/* For every record of the pipe, in perf's order. */
void perf_writer__add(struct perf_writer *writer, const struct record *record);

/*
 * These two do nothing unless @sample is the last record that was added. @chain is its user
 * frames, innermost first, each with an address within its call.
 */
void perf_writer__set_chain(struct perf_writer *writer, const struct sample *sample,
			    const u64 *chain, u32 nr);
void perf_writer__drop(struct perf_writer *writer, const struct sample *sample);

/* @build_id is in hex. */
void perf_writer__add_build_id(struct perf_writer *writer, const char *path, const char *build_id,
			       bool kernel);

/* Writes the features and the header. Returns 0, or the first error. */
int perf_writer__finish(struct perf_writer *writer);

static inline int perf_writer__error(const struct perf_writer *writer)
{
	return writer->out.error;
}

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* The fields of tracepoints, kprobes and uprobes. */
#ifndef FLAME_PERFDATA_TRACEPOINTS_H
#define FLAME_PERFDATA_TRACEPOINTS_H

#include "base/error.h"
#include "perfdata/header.h"
#include "perfdata/sample.h"

struct tep_event;
struct tep_format_field;

/* It owns the formats and their fields. */
struct tracepoints {
	const struct header *header;
	struct tep_handle *tep;
	bool out_of_memory; /* so what was parsed may be short of a field */
};

/* @header must outlive it. */
void tracepoints__init(struct tracepoints *tracepoints, const struct header *header);

/* The format of the tracepoint with this id. NULL if the recording has none. */
struct tep_event *tracepoints__format(struct tracepoints *tracepoints, u64 id);

/* NULL if @format is NULL or has no such field. */
struct tep_format_field *tracepoints__field(struct tep_event *format, const char *name,
					    bool number);

/* Returns 0 if a format read so far has the field, else -EINVAL and the fields there are. */
int tracepoints__require(struct tracepoints *tracepoints, const char *name, bool number,
			 struct error *error);

void tracepoints__exit(struct tracepoints *tracepoints);

/* 0 if the sample is too short. Sets *@negative, unless that is NULL. */
u64 field__number(const struct tep_format_field *field, const struct sample *sample,
		  bool *negative);

void field__write(const struct tep_format_field *field, const struct sample *sample,
		  struct outbuf *out);

#endif

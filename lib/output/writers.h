/* SPDX-License-Identifier: GPL-2.0-only */
/* The writers that the table of formats names. */
#ifndef FLAME_OUTPUT_WRITERS_H
#define FLAME_OUTPUT_WRITERS_H

#include "output/output.h"

int svg__write(const struct output_job *job, struct outbuf *out, struct error *error);
int folded__write(const struct output_job *job, struct outbuf *out, struct error *error);
int top__write(const struct output_job *job, struct outbuf *out, struct error *error);
int tree__write(const struct output_job *job, struct outbuf *out, struct error *error);
int markdown__write(const struct output_job *job, struct outbuf *out, struct error *error);
int top_json__write(const struct output_job *job, struct outbuf *out, struct error *error);
int annotate__write(const struct output_job *job, struct outbuf *out, struct error *error);
int pprof__write(const struct output_job *job, struct outbuf *out, struct error *error);
int firefox__write(const struct output_job *job, struct outbuf *out, struct error *error);
int speedscope__write(const struct output_job *job, struct outbuf *out, struct error *error);
int callgrind__write(const struct output_job *job, struct outbuf *out, struct error *error);
int dot__write(const struct output_job *job, struct outbuf *out, struct error *error);
int chrome__write(const struct output_job *job, struct outbuf *out, struct error *error);

#endif

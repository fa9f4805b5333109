/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * synth < SCRIPT > perf.data: writes a recording that was never recorded.
 *
 * A line is a command and KEY=VALUE words; a bare KEY is KEY=1, and %XX is a byte. Numbers are
 * as in C. Lists have commas. Blank lines and those that start with # are skipped.
 *
 * First the description:
 *   header    pipe swapped zstd hostname= osrelease= arch= cmdline=LIST cpus= date=SECONDS
 *             sample-times=FIRST,LAST
 *   build-id  path= id=HEX kernel
 *   event     name= type= config= period= freq= max-stack= exclude-kernel exclude-user switches
 *             sample=LIST   fields added to id,ip,tid,time,cpu,period: callchain read raw
 *                           branches lbr regs stack weight weight-struct; "-cpu" takes one away
 *             regs=MASK stack=SIZE   imply their fields and callchain
 *             counts-lost   PERF_FORMAT_LOST, as from Linux 6.0
 *             defer         user chains come in "deferred" records, as from Linux 6.19
 *             members=N     leads a group with the N events that follow
 *             fields=TYPE:NAME,...   makes a tracepoint; TYPE is u8..s64, charN or string
 *             print=        its print format
 *     The type and config follow from the name where it is a usual one.
 *
 * Then records. Each takes event=NAME (default: the first) and time= pid= tid= cpu= step=, which
 * stay in force. pid= sets tid too. A sample with no time comes "step" after the last record.
 *   comm      name= exec
 *   fork      ppid= ptid=
 *   exit
 *   mmap      path= start= size= offset= kernel
 *   mmap2     the same, and id=HEX
 *   ksymbol   name= start= size= unregister
 *   lost, lost-samples   count=
 *   throttle, unthrottle
 *   switch    out preempt; with other=PID (and other-tid=) it is CPU-wide
 *   deferred  cookie= chain=LIST   the user addresses of the samples that end in defer,COOKIE
 *   round
 *   bytes     hex=   anything at all, as it is
 *   sample    chain=LIST    innermost first; k, u, defer, hv and guest are context markers
 *             ip= mode=MARKER   default: from the chain
 *             period= weight= read=LIST branches=FROM,TO,... .FIELD=VALUE
 *             .common_flags= .common_pid=   default: 0 and the tid
 *             regs=LIST abi= stack=HEX stack-file=PATH
 *             repeat=N      with a round now and then. ADDRESS*N in the chain steps through N
 *                           addresses 0x100 apart, and several of them count like an odometer.
 */
#ifndef FLAME_TESTS_SYNTH_H
#define FLAME_TESTS_SYNTH_H

#include <perf/event.h>

#include "base/array.h"
#include "base/outbuf.h"

#define MAX_EVENTS 16
#define MAX_WORDS 64

struct word {
	char *key, *value;
	bool used;
};

struct line {
	char *command;
	struct word words[MAX_WORDS];
	int nr;
};

struct field {
	char *name;
	u32 offset, size;
	enum {
		FIELD_UNSIGNED,
		FIELD_SIGNED,
		FIELD_CHARS,
		FIELD_STRING
	} kind;
};

struct event {
	char *name, *print;
	struct perf_event_attr attr;
	u64 id;
	u32 members;
	ARRAY(struct field) fields;
	u32 raw_size;
};

struct synth {
	bool pipe, swapped, zstd, started;
	char *hostname, *osrelease, *arch, *cmdline, *sample_times;
	u32 cpus;
	u64 date;
	struct outbuf build_ids;
	struct event events[MAX_EVENTS];
	u32 nr_events;

	/* Of the record being written. */
	struct event *event;
	u64 time, step;
	u32 pid, tid, cpu;
};

extern struct synth synth;

/* script.c */
void die(const char *format, ...) PRINTF(1, 2) __attribute__((noreturn));
bool line__read(struct line *line);
void line__finish(struct line *line);
/* The value as written, for lists, or NULL. */
char *line__list(struct line *line, const char *key);
char *line__text(struct line *line, const char *key, char *fallback);
u64 line__number(struct line *line, const char *key, u64 fallback);
char *list__next(char **list);
u64 parse_number(const char *text);
char *copy(const char *text);

/* bytes.c: numbers come out in the recording's byte order. */
u64 ordered(u64 value, size_t size);
#define SET(field, value) ((field) = ordered(value, sizeof(field)))
void put_number(struct outbuf *out, u64 value, size_t size);
void put_zeros(struct outbuf *out, size_t size);
void put_padded(struct outbuf *out, const char *text);
void put_hex(struct outbuf *out, const char *hex);
void put_attr(struct outbuf *out, const struct perf_event_attr *attr);
void set_header(struct outbuf *out, size_t start, u32 type, u16 misc);

/* event.c */
void event__add(struct line *line);
struct event *event__find(const char *name);

/* tracepoint.c */
void tracepoint__add_fields(struct event *event, char *list);
void tracepoint__put_formats(struct outbuf *out);
void tracepoint__put_raw(struct outbuf *out, struct line *line);

/* file.c */
void file__describe(struct line *line);
void file__add_build_id(struct line *line);
void file__start(void);
void file__write(const struct outbuf *records);
void file__finish(void);

/* records.c, sample.c */
bool record__write(struct line *line);
void record__write_round(void);
void sample__write(struct line *line);

#endif

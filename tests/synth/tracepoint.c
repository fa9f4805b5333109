// SPDX-License-Identifier: GPL-2.0-only
/* Tracepoints: their formats as tracefs shows them, and a sample's raw data. */
#include <stdio.h>

#include "synth.h"

#define COMMON_SIZE 8

static const char header_page[] = "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
				  "\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n"
				  "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
				  "\tfield: char data;\toffset:16;\tsize:4080;\tsigned:1;\n";

static const char common_fields[] =
	"\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
	"\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;\n"
	"\tfield:unsigned char common_preempt_count;\toffset:3;\tsize:1;\tsigned:0;\n"
	"\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n";

void tracepoint__add_fields(struct event *event, char *list)
{
	char *name;

	if (!strchr(event->name, ':'))
		die("a tracepoint is called SYSTEM:NAME");
	event->raw_size = COMMON_SIZE;
	while ((name = list__next(&list))) {
		const char *type = strsep(&name, ":");
		struct field field = { .name = copy(name), .size = 4, .kind = FIELD_STRING };

		if (!strncmp(type, "char", 4)) {
			field.kind = FIELD_CHARS;
			field.size = parse_number(type + 4);
		} else if (strcmp(type, "string") != 0) {
			field.kind = type[0] == 's' ? FIELD_SIGNED : FIELD_UNSIGNED;
			field.size = parse_number(type + 1) / 8;
		}
		if (!name || !field.size)
			die("bad field '%s'", type);

		u32 align = field.kind == FIELD_CHARS ? 1 : field.size;

		field.offset = (event->raw_size + align - 1) / align * align;
		event->raw_size = field.offset + field.size;
		if (array__push(&event->fields, field) < 0)
			die("out of memory");
	}
}

static void put_print_format(struct outbuf *out, const struct event *event)
{
	static const char *const conversions[] = { "llu", "lld", "s", "s" };

	outbuf__putc(out, '"');
	array__for_each(field, &event->fields)
		outbuf__printf(out, "%s%s=%%%s", field == event->fields.at ? "" : " ", field->name,
			       field->kind == FIELD_SIGNED && field->size < 8 ?
				       "d" :
				       conversions[field->kind]);
	outbuf__putc(out, '"');
	array__for_each(field, &event->fields)
		outbuf__printf(out, field->kind == FIELD_STRING ? ", __get_str(%s)" : ", REC->%s",
			       field->name);
}

static void put_format(struct outbuf *out, const struct event *event)
{
	outbuf__printf(out, "name: %s\nID: %llu\nformat:\n%s", strchr(event->name, ':') + 1,
		       event->attr.config, common_fields);
	array__for_each(field, &event->fields) {
		if (field->kind == FIELD_STRING)
			outbuf__printf(out, "\tfield:__data_loc char[] %s;", field->name);
		else if (field->kind == FIELD_CHARS)
			outbuf__printf(out, "\tfield:char %s[%u];", field->name, field->size);
		else
			outbuf__printf(out, "\tfield:%c%u %s;",
				       field->kind == FIELD_SIGNED ? 's' : 'u', field->size * 8,
				       field->name);
		outbuf__printf(out, "\toffset:%u;\tsize:%u;\tsigned:%d;\n", field->offset,
			       field->size, field->kind == FIELD_SIGNED);
	}
	outbuf__puts(out, "\nprint fmt: ");
	if (event->print)
		outbuf__puts(out, event->print);
	else
		put_print_format(out, event);
	outbuf__putc(out, '\n');
}

/* The layout is that of tools/perf/util/trace-event-info.c. Nothing, with no tracepoint. */
void tracepoint__put_formats(struct outbuf *out)
{
	static const char magic[] = "\027\010\104tracing0.6";
	u32 nr = 0;

	for (u32 i = 0; i < synth.nr_events; i++)
		nr += !!synth.events[i].raw_size;
	if (!nr)
		return;

	outbuf__write(out, magic, sizeof(magic));
	outbuf__putc(out, (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) != synth.swapped ? 1 : 0);
	outbuf__putc(out, sizeof(u64));
	put_number(out, 4096, 4);
	outbuf__write(out, "header_page", sizeof("header_page"));
	put_number(out, strlen(header_page), 8);
	outbuf__puts(out, header_page);
	outbuf__write(out, "header_event", sizeof("header_event"));
	put_number(out, 0, 8);
	put_number(out, 0, 4); /* ftrace's own formats */

	put_number(out, nr, 4);
	for (struct event *event = synth.events; event < synth.events + synth.nr_events; event++) {
		struct outbuf format = { .fd = OUTBUF_MEMORY };

		if (!event->raw_size)
			continue;
		put_format(&format, event);
		outbuf__write(out, event->name, strcspn(event->name, ":"));
		outbuf__putc(out, 0);
		put_number(out, 1, 4);
		put_number(out, format.length, 8);
		outbuf__write(out, format.data, format.length);
		outbuf__exit(&format);
	}
	put_zeros(out, 4 + 4 + 8); /* no kallsyms, printk formats or command lines */
}

void tracepoint__put_raw(struct outbuf *out, struct line *line)
{
	const struct event *event = synth.event;
	struct outbuf strings = { .fd = OUTBUF_MEMORY };
	size_t start = out->length;

	put_number(out, event->attr.config, 2);
	put_number(out, line__number(line, ".common_flags", 0), 1);
	put_zeros(out, 1);
	put_number(out, line__number(line, ".common_pid", synth.tid), 4);
	array__for_each(field, &event->fields) {
		char key[128];

		snprintf(key, sizeof(key), ".%s", field->name);
		put_zeros(out, start + field->offset - out->length);
		if (field->kind == FIELD_STRING) {
			const char *text = line__text(line, key, "");
			size_t size = strlen(text) + 1;

			put_number(out, size << 16 | (event->raw_size + strings.length), 4);
			outbuf__write(&strings, text, size);
		} else if (field->kind == FIELD_CHARS) {
			const char *text = line__text(line, key, "");
			size_t size = strnlen(text, field->size);

			outbuf__write(out, text, size);
			put_zeros(out, field->size - size);
		} else {
			put_number(out, line__number(line, key, 0), field->size);
		}
	}
	outbuf__write(out, strings.data, strings.length);
	outbuf__exit(&strings);
}

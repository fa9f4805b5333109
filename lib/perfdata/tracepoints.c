// SPDX-License-Identifier: GPL-2.0-only
#include "perfdata/tracepoints.h"

#include <event-parse.h>
#include <inttypes.h>
#include <regex.h>
#include <stdio.h>

#define TRACING_MAGIC "\027\010\104tracing"
#define MAX_FORMAT_SIZE 65536
#define MAX_LINE 512
#define LOWEST_KERNEL_ADDRESS 0xff00000000000000ULL

#define WORD "[A-Za-z_][A-Za-z0-9_]*"
#define NUMBER "[0-9]{1,5}"
#define MORE_TYPE "( " WORD "| __attribute__\\(\\(" WORD "\\)\\)| ?\\*+)"
#define DECLARATION WORD MORE_TYPE "* " WORD "(\\[[A-Za-z0-9_ ()+*]*\\])?"
#define DYNAMIC_ARRAY WORD MORE_TYPE "+\\[\\] " WORD

/* A field as the kernel writes it. */
static const char field_pattern[] = "^\tfield:(" DECLARATION "|" DYNAMIC_ARRAY ");\toffset:" NUMBER
				    ";\tsize:" NUMBER ";(\tsigned:[01];)?$";

static void copy_line(char line[MAX_LINE], const char *start, const char *end)
{
	*(char *)mempcpy(line, start, end - start < MAX_LINE ? end - start : MAX_LINE - 1) = '\0';
}

/*
 * libtraceevent trusts a format, and crashes on some that a stranger can write.
 * So it gets only the fields that are well formed, and no print format, which is
 * a program in C's syntax. An empty line ends the fields that all events share.
 */
static void write_fields(struct bytes text, struct outbuf *out)
{
	char line[MAX_LINE];
	bool shared = true;
	regex_t field;

	if (regcomp(&field, field_pattern, REG_EXTENDED | REG_NOSUB))
		return;
	for (const char *end; (end = memchr(text.at, '\n', bytes__left(&text)));
	     text.at = end + 1) {
		copy_line(line, text.at, end);
		if (end == text.at && shared)
			outbuf__putc(out, '\n');
		else if (!regexec(&field, line, 0, NULL, 0))
			outbuf__printf(out, "%s\n", line);
		shared &= end != text.at;
	}
	regfree(&field);
}

/* Parses @text if it is the format of @id. */
static struct tep_event *parse(struct tracepoints *tracepoints, struct bytes text,
			       const char *system, u64 id)
{
	struct outbuf format CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	char head[MAX_LINE], id_line[32], name[MAX_LINE];
	struct tep_event *event = NULL;

	if (bytes__left(&text) > MAX_FORMAT_SIZE)
		text.end = text.at + MAX_FORMAT_SIZE;
	copy_line(head, text.at, text.end);
	snprintf(id_line, sizeof(id_line), "\nID: %" PRIu64 "\n", id);
	if (!strstr(head, id_line) || sscanf(head, "name: %[A-Za-z0-9_]", name) != 1)
		return NULL;
	outbuf__printf(&format, "name: %s%sformat:\n", name, id_line);
	write_fields(text, &format);
	outbuf__puts(&format, "\nprint fmt: \"\"\n");
	if (outbuf__string(&format))
		tep_parse_format(tracepoints->tep, &event, format.data, format.length, system);
	return event;
}

static struct tep_event *parse_system(struct tracepoints *tracepoints, struct bytes *data,
				      const char *system, u64 id)
{
	struct tep_event *event = NULL;

	for (u32 nr = bytes__u32(data); nr && !data->failed && !event; nr--) {
		u64 size = bytes__u64(data);

		event = parse(tracepoints, bytes__slice(data, size), system, id);
	}
	return event;
}

/* The layout is that of trace-cmd.dat(5), version 6, and has a byte order of its own. */
static struct tep_event *from_recording(struct tracepoints *tracepoints, u64 id)
{
	struct bytes data = tracepoints->header->features[FEATURE_TRACING_DATA];
	const char *magic = bytes__take(&data, strlen(TRACING_MAGIC));

	bytes__string(&data);

	const char *machine = bytes__take(&data, 6); /* byte order, size of a long, of a page */

	if (!magic || !machine || memcmp(magic, TRACING_MAGIC, strlen(TRACING_MAGIC)) != 0)
		return NULL;
	data.swap = !!machine[0] != tep_is_bigendian();
	tep_set_file_bigendian(tracepoints->tep, machine[0] ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_long_size(tracepoints->tep, machine[1]);
	for (int header = 0; header < 2; header++) {
		bytes__string(&data);
		bytes__take(&data, bytes__u64(&data));
	}

	struct tep_event *event = parse_system(tracepoints, &data, "ftrace", id);

	for (u32 nr = bytes__u32(&data); nr && !data.failed && !event; nr--) {
		const char *system = bytes__string(&data);

		event = parse_system(tracepoints, &data, system, id);
	}
	return event;
}

static struct tep_event *find_format(struct tracepoints *tracepoints, u64 id)
{
	if (!tracepoints->tep) {
		enum tep_endian ours = tep_is_bigendian() ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN;

		tep_set_loglevel(TEP_LOG_NONE);
		tracepoints->tep = tep_alloc();
		if (!tracepoints->tep)
			return NULL;
		tep_set_file_bigendian(tracepoints->tep, ours);
		tep_set_long_size(tracepoints->tep, sizeof(long));
	}
	return tep_find_event(tracepoints->tep, (int)id) ?: from_recording(tracepoints, id);
}

/* libtraceevent does not tell a bad format from a failed allocation; errno does. */
struct tep_event *tracepoints__format(struct tracepoints *tracepoints, u64 id)
{
	errno = 0;

	struct tep_event *format = find_format(tracepoints, id);

	tracepoints->out_of_memory |= errno == ENOMEM;
	return tracepoints->out_of_memory ? NULL : format;
}

static bool is_number(const struct tep_format_field *field)
{
	return !(field->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC)) &&
	       (field->size == 1 || field->size == 2 || field->size == 4 || field->size == 8);
}

struct tep_format_field *tracepoints__field(struct tep_event *format, const char *name, bool number)
{
	struct tep_format_field *field = format ? tep_find_any_field(format, name) : NULL;

	return field && (!number || is_number(field)) ? field : NULL;
}

int tracepoints__require(struct tracepoints *tracepoints, const char *name, bool number,
			 struct error *error)
{
	struct outbuf list CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	int nr = tracepoints->tep ? tep_get_events_count(tracepoints->tep) : 0;

	if (tracepoints->out_of_memory)
		return error__set(error, -ENOMEM, "out of memory");
	for (int i = 0; i < nr; i++) {
		struct tep_event *format = tep_get_event(tracepoints->tep, i);
		const char *separator = "";

		if (tracepoints__field(format, name, number))
			return 0;
		outbuf__printf(&list, "; %s:%s has", format->system, format->name);
		for (struct tep_format_field *field = format->format.fields; field;
		     field = field->next) {
			if (!number || is_number(field)) {
				outbuf__printf(&list, "%s %s", separator, field->name);
				separator = ",";
			}
		}
		outbuf__puts(&list, *separator ? "" : " none");
	}
	if (nr)
		return error__set(error, -EINVAL, "no %sfield '%s'%s", number ? "numeric " : "",
				  name, outbuf__string(&list) ?: "");
	return error__set(error, -EINVAL, "no field '%s': the recording has no tracepoint%s", name,
			  number ? "; other weights are period, samples and latency" : "");
}

void tracepoints__init(struct tracepoints *tracepoints, const struct header *header)
{
	*tracepoints = (struct tracepoints){ .header = header };
}

void tracepoints__exit(struct tracepoints *tracepoints)
{
	tep_free(tracepoints->tep);
}

static struct bytes part_of(const struct sample *sample, u32 offset, u32 size)
{
	const char *raw = sample->raw ?: "";
	struct bytes bytes = { .at = raw, .end = raw + (sample->raw ? sample->raw_size : 0) };

	bytes__take(&bytes, offset);
	return bytes__slice(&bytes, size);
}

u64 field__number(const struct tep_format_field *field, const struct sample *sample, bool *negative)
{
	struct bytes bytes = part_of(sample, field->offset, field->size);
	u64 value = 0, aligned;
	bool below_zero = false;

	if (!bytes.failed && field->size > 0 && field->size <= 8) {
		memcpy(&aligned, bytes.at, field->size);
		value = tep_read_number(field->event->tep, &aligned, field->size);
		below_zero = field->flags & TEP_FIELD_IS_SIGNED && value >> (field->size * 8 - 1);
		if (below_zero)
			value |= UINT64_MAX << (field->size * 8 - 1);
	}
	if (negative)
		*negative = below_zero;
	return value;
}

void field__write(const struct tep_format_field *field, const struct sample *sample,
		  struct outbuf *out)
{
	bool negative;
	u64 value = field__number(field, sample, &negative);

	if (is_number(field)) {
		if (field->flags & TEP_FIELD_IS_POINTER ||
		    (!negative && value >= LOWEST_KERNEL_ADDRESS)) {
			outbuf__printf(out, "0x%" PRIx64, value);
		} else {
			outbuf__puts(out, negative ? "-" : "");
			outbuf__decimal(out, negative ? -value : value);
		}
		return;
	}

	u32 offset = field->offset, size = field->size;

	if (field->flags & TEP_FIELD_IS_DYNAMIC) {
		offset = (value & 0xffff) +
			 (field->flags & TEP_FIELD_IS_RELATIVE ? offset + size : 0);
		size = value >> 16 & 0xffff;
	} else if (!size && offset < sample->raw_size) {
		size = sample->raw_size - offset; /* an open array at the end */
	}

	struct bytes bytes = part_of(sample, offset, size);

	/* libtraceevent calls arrays of u8 strings too, but those hold addresses and the like. */
	if (field->flags & TEP_FIELD_IS_STRING && strstr(field->type, "char")) {
		outbuf__write(out, bytes.at, strnlen(bytes.at, bytes__left(&bytes)));
		return;
	}
	for (; bytes.at < bytes.end; bytes.at++)
		outbuf__printf(out, "%02x", (u8)*bytes.at);
}

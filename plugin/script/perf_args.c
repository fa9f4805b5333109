// SPDX-License-Identifier: GPL-2.0-only
#include "perf_args.h"

#include <fcntl.h>
#include <unistd.h>

#include "perfdata/bytes.h"

enum meaning {
	HARMLESS,
	FILTER,
	UNORDERED,
	TIME,
	RELATIVE_TIME,
	CPU,
	INPUT,
	SYMFS,
	VMLINUX,
	KALLSYMS,
	INLINE,
	NO_INLINE,
};

/* What is not here may filter. Filters are here only so that their value is skipped. */
static const struct perf_option {
	const char *name;
	char letter;
	bool has_value;
	enum meaning meaning;
} perf_options[] = {
	{ "input", 'i', true, INPUT },
	{ "symfs", 0, true, SYMFS },
	{ "vmlinux", 'k', true, VMLINUX },
	{ "inline", 0, false, INLINE },
	{ "no-inline", 0, false, NO_INLINE },
	{ "script", 's', true, HARMLESS },
	{ "dlfilter", 0, true, HARMLESS },
	{ "dlarg", 0, true, HARMLESS },
	{ "kallsyms", 0, true, KALLSYMS },
	{ "fields", 'F', true, HARMLESS },
	{ "force", 'f', false, HARMLESS },
	{ "cpu", 'C', true, CPU },
	{ "time", 0, true, TIME },
	{ "reltime", 0, false, RELATIVE_TIME },
	{ "comms", 'c', true, FILTER },
	{ "symbols", 'S', true, FILTER },
	{ "show-round-events", 0, false, UNORDERED },
	{ "dump-unsorted-raw-trace", 0, false, UNORDERED },
};

/* Newer perfs take DIR,LAYOUT. */
static void read_symfs(struct perf_args *args, char *value)
{
	char *comma = strrchr(value, ',');

	args->symfs = value;
	args->flat_symfs = comma && !strcmp(comma, ",flat");
	if (args->flat_symfs || (comma && !strcmp(comma, ",hierarchy")))
		*comma = '\0';
}

static void apply(struct perf_args *args, const struct perf_option *option, const char *value)
{
	switch (option ? option->meaning : FILTER) {
	case UNORDERED:
		args->unordered = true;
		break;
	case FILTER:
		args->may_filter = true;
		break;
	case TIME:
		args->time = value;
		args->may_filter = true;
		break;
	case RELATIVE_TIME:
		args->relative_time = true;
		break;
	case CPU:
		args->chosen_cpus = args->may_filter = true;
		break;
	case INPUT:
		args->input = value;
		break;
	case SYMFS:
		read_symfs(args, (char *)value);
		break;
	case VMLINUX:
		args->vmlinux = value;
		break;
	case KALLSYMS:
		args->kallsyms = value;
		break;
	case INLINE:
	case NO_INLINE:
		args->no_inline = option->meaning == NO_INLINE;
		break;
	case HARMLESS:
		break;
	}
}

/* perf takes any unique prefix, and has refused the others before we run. */
static void read_long(struct perf_args *args, const char *word, struct bytes *rest)
{
	size_t length = strcspn(word, "=");

	for (size_t i = 0; i < ARRAY_SIZE(perf_options); i++) {
		const struct perf_option *option = &perf_options[i];

		if (strncmp(option->name, word, length) != 0)
			continue;
		if (option->has_value)
			apply(args, option, word[length] ? word + length + 1 : bytes__string(rest));
		else
			apply(args, option, "");
		return;
	}
	apply(args, NULL, "");
}

static void read_letters(struct perf_args *args, const char *word, struct bytes *rest)
{
	for (; *word; word++) {
		const struct perf_option *option = NULL;

		for (size_t i = 0; i < ARRAY_SIZE(perf_options); i++) {
			if (perf_options[i].letter == *word)
				option = &perf_options[i];
		}
		if (option && option->has_value) {
			apply(args, option, word[1] ? word + 1 : bytes__string(rest));
			return;
		}
		apply(args, option, "");
	}
}

void perf_args__parse(struct perf_args *args, char *text, size_t size)
{
	struct bytes rest = { .at = text, .end = text + size };

	while (!rest.failed && strcmp(bytes__string(&rest), "script") != 0)
		;
	args->may_filter = args->unordered = rest.failed;
	while (bytes__left(&rest)) {
		const char *word = bytes__string(&rest);

		if (!strcmp(word, "--"))
			break;
		if (!strncmp(word, "--", 2))
			read_long(args, word + 2, &rest);
		else if (word[0] == '-')
			read_letters(args, word + 1, &rest);
	}
}

int perf_args__read(struct perf_args *args)
{
	*args = (struct perf_args){ .text.fd = OUTBUF_MEMORY };

	int fd = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);

	if (fd >= 0) {
		char chunk[4096];

		for (ssize_t n; (n = read(fd, chunk, sizeof(chunk))) > 0;)
			outbuf__write(&args->text, chunk, n);
		close(fd);
	}

	if (!outbuf__string(&args->text))
		return -ENOMEM;
	perf_args__parse(args, args->text.data, args->text.length);
	return 0;
}

void perf_args__exit(struct perf_args *args)
{
	outbuf__exit(&args->text);
}

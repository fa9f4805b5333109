// SPDX-License-Identifier: GPL-2.0-only
/* Runs the script; synth.h describes it. */
#include <stdio.h>

#include "synth.h"

struct synth synth = {
	.hostname = "synthetic",
	.osrelease = "6.1.0-synthetic",
	.arch = "x86_64",
	.cmdline = "perf,record",
	.cpus = 8,
	.build_ids.fd = OUTBUF_MEMORY,
	.time = 1000000000,
	.step = 250000,
	.pid = 100,
	.tid = 100,
};

static bool describe(struct line *line)
{
	if (!strcmp(line->command, "header"))
		file__describe(line);
	else if (!strcmp(line->command, "build-id"))
		file__add_build_id(line);
	else if (!strcmp(line->command, "event"))
		event__add(line);
	else
		return false;
	if (synth.started)
		die("%s comes before the first record", line->command);
	return true;
}

static void write_bytes(struct line *line)
{
	struct outbuf out = { .fd = OUTBUF_MEMORY };

	put_hex(&out, line__text(line, "hex", ""));
	file__write(&out);
	outbuf__exit(&out);
}

static void write_record(struct line *line)
{
	if (!synth.started)
		file__start();
	synth.event = event__find(line__text(line, "event", NULL));
	synth.time = line__number(line, "time", synth.time);
	synth.step = line__number(line, "step", synth.step);
	synth.cpu = line__number(line, "cpu", synth.cpu);
	synth.pid = line__number(line, "pid", synth.pid);
	synth.tid = line__number(line, "tid", line__number(line, "pid", synth.tid));

	if (!strcmp(line->command, "sample"))
		sample__write(line);
	else if (!strcmp(line->command, "round"))
		record__write_round();
	else if (!strcmp(line->command, "bytes"))
		write_bytes(line);
	else if (!record__write(line))
		die("no command is called '%s'", line->command);
}

int main(void)
{
	static char buffer[1 << 16];
	struct line line;

	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	while (line__read(&line)) {
		if (!describe(&line))
			write_record(&line);
		line__finish(&line);
	}
	if (!synth.started)
		file__start();
	file__finish();
	return 0;
}

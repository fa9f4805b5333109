// SPDX-License-Identifier: GPL-2.0-only
/* The table itself. A new option is a row here and an entry in the manual. */
#include "options/row.h"

#define AT(field) offsetof(struct options, field)

#define MAIN OPTION_MAIN
#define HIDDEN OPTION_HIDDEN
#define STORED OPTION_STORED
#define OPTIONAL OPTION_OPTIONAL
#define PERIODS OPTION_PERIODS
#define FEW OPTION_FEW_FORMATS

/* The layout is kept by hand, so that a row reads as a line of a table. */
/* clang-format off */
#define HEADING(text) { .type = OPTION_HEADING, .help = text }

/* Is for whichever of the two programs the user runs. */
#define OPTION(name, letter, argument, type, field, flags, help) \
	{ name, argument, help, AT(field), OPTION_##type, flags, letter }

#define SAMPLES(name, argument, type, field, flags, help) \
	OPTION(name, 0, argument, type, field, OPTION_SAMPLES | (flags), help)

#define COMMAND(name, letter, argument, type, field, flags, help) \
	OPTION(name, letter, argument, type, command.field, OPTION_COMMAND | (flags), help)

#define PERF(name, letter, argument, type, field, help) \
	COMMAND(name, letter, argument, type, field, OPTION_PERF, help)

#define PICTURE(name, argument, type, field, flags, help) \
	OPTION(name, 0, argument, type, picture.field, STORED | (flags), help)

#define FILTER(name, argument, type, field, flags, help) \
	OPTION(name, 0, argument, type, filter.field, flags, help)

/* Keeps the scripts written for another tool working. */
#define FOREIGN(name, letter, argument, type, help) \
	{ name, argument, help, 0, OPTION_##type, HIDDEN, letter }

#define PALETTES "kind|hot|mem|io|wakeup|chain|java|js|perl|python|rust|" \
		 "red|green|blue|aqua|yellow|purple|orange"

const struct option_row option_rows[] = {
	HEADING("Record"),
	COMMAND("pid", 'p', "PID,...", IDS, selection.pids, MAIN, "record running processes; with an input, keep only them"),
	COMMAND("all-cpus", 'a', NULL, FLAG, all_cpus, MAIN, "record the whole system"),
	COMMAND("duration", 'd', "TIME", SECONDS, duration, MAIN, "stop after so many seconds, not at Ctrl-C"),
	COMMAND("freq", 'F', "HZ", TEXT, frequency, MAIN, "samples a second (997)"),
	COMMAND("record-event", 'e', "EVENT", LIST, events, 0, "the event to record"),
	COMMAND("call-graph", 0, "fp|dwarf|lbr", TEXT, call_graph, 0, "how stacks are taken"),
	COMMAND("runtime", 0, "auto|none|node|java|python|dotnet", TEXT, runtime, 0, "ask a runtime to name its code"),
	COMMAND("compression-level", 'z', "LEVEL", TEXT, compression, OPTIONAL, "compress the recording"),
	COMMAND("cmd", 0, "WORDS", TEXT, perf_arguments, 0, "perf's arguments, in place of ours"),
	COMMAND("root", 0, "FLAGS", TEXT, root, OPTIONAL, "run perf under sudo"),
	COMMAND("no-file", 0, NULL, FLAG, no_file, 0, "keep no perf.data"),
	COMMAND("ignore-status", 0, NULL, FLAG, ignore_status, 0, "succeed although the program failed"),

	HEADING("Go on"),
	SAMPLES("every", "TIME", SECONDS, every, PERIODS | MAIN, "write a result each period; --last holds only the newest"),
	SAMPLES("last", "TIME", SECONDS, last, PERIODS, "hold only the newest; SIGUSR1 writes it"),
	SAMPLES("when-cpu", "PERCENT", REAL, when_cpu, PERIODS, "with --last, write when more CPU is used"),
	OPTION("then", 0, "COMMAND", TEXT, then, 0, "run this on each file that is written"),

	HEADING("Read"),
	COMMAND("input", 'i', "FILE", LIST, inputs, 0, "a recording, folded text, perf script text or SVG"),
	PERF("time", 0, "START,STOP", TEXT, selection.time, "keep a range of time"),
	COMMAND("comms", 'c', "NAME,...", TEXT, selection.comms, 0, "keep the threads with these names"),
	COMMAND("tid", 0, "TID,...", IDS, selection.tids, 0, "keep these threads"),
	PERF("cpu", 'C', "CPU,...", TEXT, selection.cpus, "keep these CPUs"),
	PERF("symfs", 0, "DIR", TEXT, symfs, "look for binaries under this directory"),
	PERF("vmlinux", 'k', "FILE", TEXT, vmlinux, "the kernel's image"),
	PERF("kallsyms", 0, "FILE", TEXT, kallsyms, "the kernel's symbols"),
	PERF("force", 'f', NULL, FLAG, force, "read another user's recording"),

	HEADING("Output"),
	OPTION("output", 'o', "FILE", TEXT, output, MAIN, "where to write; - is standard output"),
	OPTION("format", 0, "FORMAT", FORMAT, format, MAIN, "the format, if not that of the output's extension"),
	OPTION("annotate", 0, NULL, FLAG, annotation.embed, FEW, "put hot source and instructions into the SVG"),
	OPTION("function", 0, "RE", LIST, annotation.functions, FEW, "the functions to annotate"),
	OPTION("source-map", 0, "OLD=NEW", LIST, annotation.source_maps, FEW, "where sources are now"),
	COMMAND("open", 0, NULL, FLAG, open, MAIN, "open the result"),
	OPTION("quiet", 'q', NULL, FLAG, quiet, 0, "print only errors"),
	COMMAND("verbose", 'v', NULL, FLAG, verbose, 0, "show the commands that are run"),
	OPTION("help", 'h', NULL, FLAG, help, 0, "show the options"),
	OPTION("version", 'V', NULL, FLAG, version, 0, "show the version"),
	COMMAND("completions", 0, "bash|zsh", TEXT, completions, 0, "print completions for a shell"),
	OPTION("profile-only", 0, NULL, FLAG, profile_only, HIDDEN, "hand the profile to perf-flame"),
	OPTION("by-period", 0, NULL, FLAG, by_period, HIDDEN, "each result holds its own period"),
	OPTION("keep-file", 0, "FILE", TEXT, keep_file, HIDDEN, "keep the pipe's records there"),
	OPTION("keep-stacks", 0, NULL, FLAG, keep_stacks, HIDDEN, "with every copy of a stack"),
	OPTION("launched", 0, NULL, FLAG, launched, HIDDEN, "perf-flame has launched the program"),

	HEADING("What counts"),
	SAMPLES("off-cpu", NULL, FLAG, off_cpu, MAIN, "time spent waiting; --wall adds time spent running"),
	SAMPLES("by", "comm|pid|tid|cpu|file|none", ROOTS, view.roots, STORED | MAIN, "root frames: comm, pid, tid, cpu, file, field:NAME, none"),
	SAMPLES("wall", NULL, FLAG, wall, 0, "time spent running or waiting"),
	SAMPLES("wakers", NULL, FLAG, wakers, 0, "--off-cpu, and who ended each sleep"),
	SAMPLES("event", "NAME", TEXT, view.event, STORED, "the event to show"),
	SAMPLES("weight", "period|samples|latency", TEXT, view.weight, STORED, "what makes a frame wide"),

	HEADING("Names"),
	SAMPLES("no-inline", NULL, FLAG, view.no_inline, STORED, "leave out inlined frames"),
	SAMPLES("srcline", NULL, FLAG, view.srcline, STORED, "add file and line"),
	SAMPLES("addrs", NULL, FLAG, view.addrs, STORED, "show addresses that have no symbol"),
	SAMPLES("debug-dir", "PATH", LIST, debug_dirs, 0, "a debug file, or a folder of them"),
	OPTION("kernel", 0, NULL, FLAG, mark_kernel, FEW, "mark kernel frames in folded text"),
	OPTION("jit", 0, NULL, FLAG, mark_jit, FEW, "mark JIT frames in folded text"),
	OPTION("all", 0, NULL, MARK_ALL, mark_kernel, FEW, "mark kernel and JIT frames in folded text"),

	HEADING("Filters"),
	FILTER("focus", "RE", LIST, focus, MAIN, "keep stacks with a match; --ignore drops them"),
	FILTER("ignore", "RE", LIST, ignore, 0, "drop stacks with a match"),
	FILTER("hide", "RE", LIST, hide, 0, "remove matching frames and keep their weight"),
	FILTER("base", "RE", LIST, base, 0, "keep stacks with this function, rooted there"),
	FILTER("skip-after", "RE", LIST, skip_after, 0, "drop the callers of this function"),
	FILTER("rename", "RE=TEXT", LIST, rename, 0, "rewrite names"),
	FILTER("short-names", NULL, FLAG, short_names, 0, "drop template arguments and parameters"),
	FILTER("own-code", NULL, FLAG, own_code, 0, "hide system and standard libraries"),
	FILTER("collapse-recursion", NULL, FLAG, collapse_recursion, 0, "draw repeated calls once"),
	FILTER("no-idle", NULL, FLAG, no_idle, 0, "drop samples of the idle loop"),

	HEADING("Picture"),
	PICTURE("reverse", NULL, FLAG, reverse, MAIN, "merge from the leaves; --inverted draws downwards"),
	PICTURE("inverted", NULL, FLAG, inverted, 0, "draw downwards"),
	PICTURE("title", "TEXT", TEXT, title, 0, "the heading"),
	PICTURE("subtitle", "TEXT", TEXT, subtitle, 0, "a second heading"),
	PICTURE("notes", "TEXT", TEXT, notes, 0, "a comment in the file"),
	PICTURE("width", "PIXELS", PIXELS, width, 0, "the width of the picture"),
	PICTURE("height", "PIXELS", PIXELS, height, 0, "the height of a row"),
	PICTURE("minwidth", "PIXELS[%]", TEXT, min_width, 0, "leave narrower frames out of the picture"),
	PICTURE("sort", "name|weight|total", TEXT, sort, 0, "the order of siblings, or of a table"),
	PICTURE("colors", PALETTES, TEXT, colors, 0, "the palette"),
	PICTURE("bgcolors", "paper|yellow|blue|green|grey", TEXT, background, 0, "the background"),
	PICTURE("uicolor", "COLOR", TEXT, ui_color, 0, "the colour of headings and controls"),
	PICTURE("search-color", "COLOR", TEXT, search_color, 0, "the colour of matches"),
	PICTURE("stroke-color", "COLOR", TEXT, stroke_color, 0, "the outline of frames"),
	PICTURE("hash", NULL, FLAG, hash, 0, "give like names like colours"),
	PICTURE("colordiffusion", NULL, FLAG, diffusion, 0, "make wider frames redder"),
	OPTION("cp", 0, NULL, FLAG, picture.consistent, 0, "keep colours in ./palette.map"),
	PICTURE("fonttype", "FONT", TEXT, font_type, 0, "the font"),
	PICTURE("fontsize", "SIZE", REAL, font_size, 0, "the size of the font"),
	PICTURE("fontwidth", "RATIO", REAL, font_width, 0, "the width of a glyph over the font size"),
	PICTURE("truncate-text-right", NULL, FLAG, truncate_right, HIDDEN, "cut labels on the right"),
	PICTURE("countname", "TEXT", TEXT, count_name, 0, "the word for samples"),
	PICTURE("nametype", "TEXT", TEXT, name_type, 0, "the word for a frame"),
	PICTURE("factor", "NUMBER", REAL, factor, 0, "multiply the counts shown"),
	PICTURE("total", "NUMBER", REAL, total, 0, "the count that fills the width"),
	OPTION("nameattr", 0, "FILE", TEXT, picture.name_attributes, 0, "titles and links for functions"),
	OPTION("static", 0, NULL, FLAG, picture.is_static, 0, "no script and no embedded profile"),

	HEADING("Time"),
	SAMPLES("flamechart", NULL, FLAG, picture.flamechart, STORED, "draw in time order"),
	OPTION("range", 0, "FROM-TO", RANGE, range, 0, "keep these seconds from the start"),
	SAMPLES("timeline", "ENTRIES", COUNT, timeline, 0, "the budget of the timeline; 0 for none"),

	HEADING("Compare"),
	OPTION("diff", 0, "FILE", LIST, diff.baselines, MAIN, "show what changed since this profile"),
	OPTION("fail-above", 0, "PERCENT", SHARE, fail_above, 0, "fail if anything grew by this share of the total"),
	OPTION("no-normalize", 0, NULL, FLAG, view.no_normalize, STORED, "do not scale the totals to each other"),
	OPTION("strip-hex", 's', NULL, FLAG, diff.strip_hex, 0, "ignore hex numbers in names"),
	PICTURE("negate", NULL, FLAG, negate, 0, "swap red and blue"),

	FOREIGN("color", 0, NULL, ALIAS, "colors"),
	FOREIGN("palette", 0, NULL, ALIAS, "colors"),
	FOREIGN("event-filter", 0, NULL, ALIAS, "event"),
	FOREIGN("image-width", 0, NULL, ALIAS, "width"),
	FOREIGN("no-javascript", 0, NULL, ALIAS, "static"),
	FOREIGN("perfdata", 0, NULL, ALIAS, "input"),
	FOREIGN("context", 0, NULL, ALIAS, "srcline"),
	FOREIGN("min-width", 0, "PERCENT", PERCENT, "leave narrower frames out of the picture"),
	FOREIGN("deterministic", 0, NULL, NEEDLESS, "colours never change from run to run"),
	FOREIGN("no-sort", 0, NULL, NEEDLESS, "input may be in any order"),
	FOREIGN("pretty-xml", 0, NULL, NEEDLESS, "each frame has its own line"),
	/* Without a number, -n is the --normalize of the diff tools. */
	OPTION("nthreads", 'n', "N", NEEDLESS, user, HIDDEN | OPTIONAL, "text is read by one thread"),
	FOREIGN("random", 0, NULL, IGNORED, "the same input gives the same picture"),
	FOREIGN("encoding", 0, "NAME", IGNORED, "the picture is always UTF-8"),
	FOREIGN("post-process", 0, "COMMAND", REFUSED, "use --rename and --hide, or a pipe: perf flame --format folded | COMMAND | perf flame"),
	{},
};
/* clang-format on */

const struct option_row *option_row__find(const char *name, size_t length)
{
	for (const struct option_row *row = option_rows; row->help; row++) {
		if (row->name && strlen(row->name) == length && !memcmp(row->name, name, length))
			return row;
	}
	return NULL;
}

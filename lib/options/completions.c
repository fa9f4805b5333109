// SPDX-License-Identifier: GPL-2.0-only
/* Completions of perf-flame for bash and zsh. */
#include "options/row.h"

static bool takes_path(const struct option_row *row)
{
	return !strcmp(row->argument, "FILE") || !strcmp(row->argument, "DIR");
}

static bool has_choices(const struct option_row *row)
{
	return row->type == OPTION_FORMAT || strchr(row->argument, '|');
}

static void put_choices(struct outbuf *out, const struct option_row *row)
{
	if (row->type != OPTION_FORMAT) {
		for (const char *at = row->argument; *at; at++)
			outbuf__putc(out, (char)(*at == '|' ? ' ' : *at));
		return;
	}
	for (const struct output_format *format = output_formats; format->name; format++)
		outbuf__printf(out, "%s%s", format == output_formats ? "" : " ", format->name);
}

static void put_bash_case(struct outbuf *out, const struct option_row *row)
{
	outbuf__printf(out, "\t--%s", row->name);
	if (row->letter)
		outbuf__printf(out, " | -%c", row->letter);
	if (takes_path(row)) {
		outbuf__puts(out, ") compopt -o default 2>/dev/null ;;\n");
	} else if (has_choices(row)) {
		outbuf__puts(out, ") words='");
		put_choices(out, row);
		outbuf__puts(out, "' ;;\n");
	} else {
		outbuf__puts(out, ") ;;\n");
	}
}

static void write_bash(struct outbuf *out)
{
	const struct option_row *row;

	outbuf__puts(
		out,
		"# bash completion for perf-flame\n"
		"_perf_flame()\n"
		"{\n"
		"\tlocal word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words=\n"
		"\n"
		"\t# bash splits --name=value at the sign.\n"
		"\t[[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
		"\t[[ $word == = ]] && word=\n"
		"\t[[ \" ${COMP_WORDS[*]:0:COMP_CWORD} \" == *' -- '* ]] && before=--\n"
		"\tcase $before in\n"
		"\t--) compopt -o default 2>/dev/null ;;\n");
	for (row = option_rows; row->help; row++) {
		if (option_row__is_shown(row, OPTIONS_COMMAND) && row->argument &&
		    !(row->flags & OPTION_OPTIONAL))
			put_bash_case(out, row);
	}
	outbuf__puts(out, "\t*)\n"
			  "\t\tcompopt -o default 2>/dev/null\n"
			  "\t\t[[ $word == -* ]] && words='");
	for (row = option_rows; row->help; row++) {
		if (option_row__is_shown(row, OPTIONS_COMMAND))
			outbuf__printf(out, " --%s", row->name);
	}
	outbuf__puts(out, "'\n"
			  "\t\t;;\n"
			  "\tesac\n"
			  "\tmapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
			  "}\n"
			  "complete -F _perf_flame perf-flame\n");
}

/* @sign tells zsh where the value stands. */
static void put_zsh_spec(struct outbuf *out, const struct option_row *row, const char *dashes,
			 const char *name, const char *sign)
{
	outbuf__printf(out, "\t\"%s%s%s%s[%s]", row->type == OPTION_LIST ? "*" : "", dashes, name,
		       row->argument ? sign : "", row->help);
	if (row->argument) {
		outbuf__printf(out, "%s:value:", row->flags & OPTION_OPTIONAL ? ":" : "");
		if (has_choices(row)) {
			outbuf__putc(out, '(');
			put_choices(out, row);
			outbuf__putc(out, ')');
		} else {
			outbuf__puts(out, takes_path(row) ? "_files" : " ");
		}
	}
	outbuf__puts(out, "\" \\\n");
}

static void write_zsh(struct outbuf *out)
{
	outbuf__puts(out, "#compdef perf-flame\n"
			  "_arguments -s -S \\\n");
	for (const struct option_row *row = option_rows; row->help; row++) {
		bool optional = row->flags & OPTION_OPTIONAL;

		if (!option_row__is_shown(row, OPTIONS_COMMAND))
			continue;
		put_zsh_spec(out, row, "--", row->name, optional ? "=-" : "=");
		if (row->letter)
			put_zsh_spec(out, row, "-", (char[]){ row->letter, 0 },
				     optional ? "-" : "+");
	}
	outbuf__puts(out, "\t'*:input:_files'\n");
}

int options__write_completions(const char *shell, struct outbuf *out, struct error *error)
{
	if (!strcmp(shell, "bash"))
		write_bash(out);
	else if (!strcmp(shell, "zsh"))
		write_zsh(out);
	else
		return error__set(error, -EINVAL, "--completions takes bash or zsh, not '%s'",
				  shell);
	return 0;
}

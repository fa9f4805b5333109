// SPDX-License-Identifier: GPL-2.0-only
#include "annotate/objdump.h"

#include <ctype.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "elf/elf_file.h"
#include "elf/sections.h"

#define READ_SIZE 65536

/* For code of another machine, where objdump knows only its own. */
static const struct {
	u16 machine;
	const char *program;
} cross_programs[] = {
	{ EM_X86_64, "x86_64-linux-gnu-objdump" },
	{ EM_386, "i686-linux-gnu-objdump" },
	{ EM_AARCH64, "aarch64-linux-gnu-objdump" },
	{ EM_RISCV, "riscv64-linux-gnu-objdump" },
};

/* Every section and the one symbol are called "x". */
static const char names[] = "\0x";

static Elf_Scn *add_section(Elf *elf, GElf_Shdr header, const void *bytes, size_t size)
{
	Elf_Scn *section = elf_newscn(elf);
	Elf_Data *data = elf_newdata(section);

	if (!data)
		return NULL;
	data->d_buf = (void *)bytes;
	data->d_size = size;
	data->d_align = 1;
	header.sh_name = 1;
	return gelf_update_shdr(section, &header) ? section : NULL;
}

/* With a symbol, objdump puts "<...>" after the operands that are addresses. */
static bool add_symbol(Elf *elf, Elf64_Sym room[2], u64 address)
{
	GElf_Shdr header = { .sh_type = SHT_SYMTAB, .sh_link = 1, .sh_info = 2 };
	GElf_Sym symbol = { .st_name = 1, .st_shndx = 2, .st_value = address };
	Elf_Data *data = elf_getdata(
		add_section(elf, header, room, gelf_fsize(elf, ELF_T_SYM, 2, EV_CURRENT)), NULL);

	if (!data)
		return false;
	data->d_type = ELF_T_SYM;
	data->d_align = 8;
	return gelf_update_sym(data, 1, &symbol);
}

static bool fill_file(Elf *elf, Elf *model, const struct code_range *ranges, u32 nr_ranges)
{
	GElf_Shdr found, code = { .sh_type = SHT_PROGBITS, .sh_flags = SHF_ALLOC | SHF_EXECINSTR };
	/* These say which extensions the code may use. */
	Elf_Data *attributes =
		elf_rawdata(elf__find_section(model, ".riscv.attributes", &found), NULL);
	Elf64_Sym symbols[2] = {};
	GElf_Ehdr header;

	if (!gelf_getehdr(model, &header) || !gelf_newehdr(elf, gelf_getclass(model)) ||
	    !add_section(elf, (GElf_Shdr){ .sh_type = SHT_STRTAB }, names, sizeof(names)))
		return false;
	header.e_type = ET_EXEC;
	header.e_phoff = header.e_phnum = 0;
	header.e_shstrndx = 1;
	for (u32 i = 0; i < nr_ranges; i++) {
		code.sh_addr = ranges[i].address;
		if (!add_section(elf, code, ranges[i].bytes, ranges[i].size))
			return false;
	}
	if (attributes && !add_section(elf, (GElf_Shdr){ .sh_type = found.sh_type },
				       attributes->d_buf, attributes->d_size))
		return false;
	return add_symbol(elf, symbols, ranges->address) && gelf_update_ehdr(elf, &header) &&
	       elf_update(elf, ELF_C_WRITE) > 0;
}

/* Appends what @program prints of the file @input. Nothing, if it cannot be run. */
static void run(const char *program, int input, struct outbuf *out)
{
	const char *argv[] = { program, "-dzw", "--no-show-raw-insn", "/proc/self/fd/0", NULL };
	posix_spawn_file_actions_t actions;
	int ends[2];
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC))
		return;

	bool started = !posix_spawn_file_actions_init(&actions) &&
		       !posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO) &&
		       !posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO) &&
		       !posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null",
							 O_WRONLY, 0) &&
		       !posix_spawnp(&pid, program, &actions, NULL, (char **)argv, environ);
	int status = 0;

	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);
	for (char *room; started && (room = outbuf__reserve(out, READ_SIZE));) {
		ssize_t size = TEMP_FAILURE_RETRY(read(ends[0], room, READ_SIZE));

		if (size <= 0)
			break;
		out->length += size;
	}
	close(ends[0]);
	if (started)
		TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
	/* Half a listing would put samples on the wrong instructions. */
	if (status)
		out->length = 0;
}

/* Takes apart "  1189:\tcall   1030 <x-0x150>". Returns whether @line is an instruction. */
static bool parse_line(char *line, struct decoded *decoded)
{
	char *text;

	*decoded = (struct decoded){ .address = strtoull(line, &text, 16) };
	if (text == line || strncmp(text, ":\t", 2) != 0)
		return false;
	decoded->before = text += 2;

	char *open = strstr(text, " <x"), *close = open ? strchr(open, '>') : NULL, *digits = open;

	if (!close)
		return true;
	while (digits > text && isxdigit((u8)digits[-1]))
		digits--;
	decoded->target = strtoull(digits, NULL, 16);
	decoded->after = close + 1;
	*digits = '\0';
	return true;
}

static int read_from(struct disassembly *disassembly, const char *program, int input)
{
	struct decoded decoded;

	disassembly->output.length = 0;
	run(program, input, &disassembly->output);

	char *rest = (char *)outbuf__string(&disassembly->output);

	if (!rest)
		return -ENOMEM;
	for (char *line; (line = strsep(&rest, "\n"));) {
		if (!parse_line(line, &decoded) ||
		    (disassembly->nr &&
		     decoded.address <= disassembly->at[disassembly->nr - 1].address))
			continue;
		if (array__push(disassembly, decoded) < 0)
			return -ENOMEM;
	}
	return 0;
}

int disassembly__init(struct disassembly *disassembly, Elf *elf, const struct code_range *ranges,
		      u32 nr_ranges)
{
	*disassembly = (struct disassembly){ .output.fd = OUTBUF_MEMORY };
	if (!nr_ranges)
		return 0;
	libelf__start();

	int fd = memfd_create("code", MFD_CLOEXEC);
	Elf *file = fd < 0 ? NULL : elf_begin(fd, ELF_C_WRITE, NULL);
	bool filled = file && fill_file(file, elf, ranges, nr_ranges);
	int err = filled ? read_from(disassembly, "objdump", fd) : libelf__error(0);
	GElf_Ehdr header;

	for (size_t i = 0; filled && !err && !disassembly->nr && i < ARRAY_SIZE(cross_programs);
	     i++) {
		if (gelf_getehdr(elf, &header) && header.e_machine == cross_programs[i].machine)
			err = read_from(disassembly, cross_programs[i].program, fd);
	}
	elf_end(file);
	if (fd >= 0)
		close(fd);
	return err;
}

void disassembly__exit(struct disassembly *disassembly)
{
	array__exit(disassembly);
	outbuf__exit(&disassembly->output);
}

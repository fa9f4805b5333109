// SPDX-License-Identifier: GPL-2.0-only
#include "elf/elf_file.h"

#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <lzma.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/outbuf.h"
#include "elf/inflation.h"
#include "elf/sections.h"

#define MAX_MINI_DEBUG_INFO (256 << 20)

int open_plain_file(const char *path)
{
	/* O_PATH calls no driver, and pins the inode between the check and the real open. */
	int handle = open(path, O_PATH | O_CLOEXEC), fd = -1;
	struct statfs filesystem;
	struct stat status;
	char link[32];

	if (handle < 0)
		return -ENOENT;
	if (!fstat(handle, &status) && S_ISREG(status.st_mode) && status.st_size > 0 &&
	    !fstatfs(handle, &filesystem) && filesystem.f_type != PROC_SUPER_MAGIC &&
	    filesystem.f_type != SYSFS_MAGIC) {
		snprintf(link, sizeof(link), "/proc/self/fd/%d", handle);
		fd = open(link, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	}
	close(handle);
	return fd < 0 ? -ENOENT : fd;
}

static void set_version(void)
{
	elf_version(EV_CURRENT);
}

void libelf__start(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, set_version);
	errno = 0;
}

static int give_up(struct elf_file *file)
{
	int err = libelf__error(-ENOENT);

	elf_file__close(file);
	return err;
}

/* Hides what would inflate past @allowance, and only then looks for the build id. */
static bool admit(struct elf_file *file, u64 allowance)
{
	int hidden = inflation__limit(file->elf, allowance);

	file->inflates_too_far = hidden;
	if (hidden < 0)
		return false;
	elf__build_id(file->elf, file->build_id);
	return true;
}

int elf_file__open(struct elf_file *file, const char *path)
{
	int fd = open_plain_file(path);

	*file = (struct elf_file){};
	if (fd < 0)
		return fd;
	libelf__start();
	file->path = strdup(path);
	file->elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);

	size_t size;
	bool usable = file->path && !fstat(fd, &file->status) && elf_kind(file->elf) == ELF_K_ELF &&
		      !elf_cntl(file->elf, ELF_C_FDREAD) && elf_rawfile(file->elf, &size) &&
		      admit(file, inflation__allowance(size));
	int err = usable ? 0 : give_up(file);

	close(fd);
	return err;
}

int elf_file__adopt(struct elf_file *file, void *memory, size_t size)
{
	libelf__start();
	*file = (struct elf_file){ .elf = elf_memory(memory, size), .memory = memory };
	/* Its size earns it nothing, as it may have been inflated itself. */
	if (elf_kind(file->elf) == ELF_K_ELF && admit(file, inflation__allowance(0)))
		return 0;
	return give_up(file);
}

int elf_file__open_mini(struct elf_file *file, Elf *code)
{
	GElf_Shdr header;
	Elf_Data *packed = elf_rawdata(elf__find_section(code, ".gnu_debugdata", &header), NULL);
	struct outbuf out = { .fd = OUTBUF_MEMORY };
	const size_t step = 1 << 16;

	*file = (struct elf_file){};
	if (!packed)
		return -ENOENT;

	u64 limit = MIN(inflation__allowance(packed->d_size), MAX_MINI_DEBUG_INFO);
	lzma_stream stream = { .next_in = packed->d_buf, .avail_in = packed->d_size };
	lzma_ret status = lzma_stream_decoder(&stream, MAX_MINI_DEBUG_INFO, 0);

	while (status == LZMA_OK && out.length < limit) {
		stream.next_out = (u8 *)outbuf__reserve(&out, step);
		stream.avail_out = step;
		status = stream.next_out ? lzma_code(&stream, LZMA_FINISH) : LZMA_MEM_ERROR;
		out.length = stream.total_out;
	}
	lzma_end(&stream);
	if (status == LZMA_STREAM_END)
		return elf_file__adopt(file, out.data, out.length);
	outbuf__exit(&out);
	if (status == LZMA_OK || status == LZMA_MEMLIMIT_ERROR)
		return -EFBIG;
	return status == LZMA_MEM_ERROR ? -ENOMEM : -ENOENT;
}

static int find_nothing(Dwfl_Module *module UNUSED, void **data UNUSED, const char *name UNUSED,
			Dwarf_Addr base UNUSED, const char *path UNUSED, const char *link UNUSED,
			GElf_Word crc UNUSED, char **found UNUSED)
{
	return -1;
}

int elf_file__relocate(struct elf_file *file)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = find_nothing,
		.section_address = dwfl_offline_section_address,
	};
	/* libdwfl reads the file afresh, with no section hidden. */
	int fd = file->inflates_too_far ? -ENOENT : open_plain_file(file->path);
	Dwarf_Addr bias;

	if (fd < 0)
		return fd;
	errno = 0;

	Dwfl *dwfl = dwfl_begin(&callbacks);
	Dwfl_Module *module = dwfl_report_offline(dwfl, "", file->path, fd);
	Dwarf *dwarf = NULL;

	if (!module)
		close(fd);
	else if (!dwfl_report_end(dwfl, NULL, NULL))
		dwarf = dwfl_module_getdwarf(module, &bias);
	if (!dwarf) {
		int err = libelf__error(-ENOENT);

		dwfl_end(dwfl);
		return err;
	}
	elf_end(file->elf);
	file->elf = dwarf_getelf(dwarf);
	file->dwfl = dwfl;
	return 0;
}

bool elf_file__was_rewritten(const struct elf_file *file)
{
	const struct stat *then = &file->status;
	struct stat now;

	if (!file->path || stat(file->path, &now) || now.st_dev != then->st_dev ||
	    now.st_ino != then->st_ino)
		return false;
	if (now.st_size != then->st_size)
		return true;
	if (now.st_mtim.tv_sec == then->st_mtim.tv_sec &&
	    now.st_mtim.tv_nsec == then->st_mtim.tv_nsec)
		return false;

	struct elf_file again CLEANUP(elf_file__close) = {};

	return !*file->build_id || elf_file__open(&again, file->path) ||
	       strcmp(again.build_id, file->build_id) != 0;
}

void elf_file__close(struct elf_file *file)
{
	if (file->dwfl)
		dwfl_end(file->dwfl);
	else
		elf_end(file->elf);
	free(file->path);
	free(file->memory);
	*file = (struct elf_file){};
}

// SPDX-License-Identifier: GPL-2.0-only
#include "elf/elf_file.h"

#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "elf/inflation.h"
#include "elf/sections.h"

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

/* Distributions compress the kernel's modules. */
static bool unpack(struct elf_file *file)
{
	struct outbuf out = { .fd = OUTBUF_MEMORY };
	size_t size;
	const char *packed = elf_rawfile(file->elf, &size);

	if (!packed || inflation__unpack(packed, size, &out))
		return false;
	elf_end(file->elf);
	file->memory = out.data;
	file->elf = elf_memory(out.data, out.length);
	return elf_kind(file->elf) == ELF_K_ELF;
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

	bool usable = file->path && !fstat(fd, &file->status) &&
		      (elf_kind(file->elf) == ELF_K_ELF ?
			       !elf_cntl(file->elf, ELF_C_FDREAD) && elf_rawfile(file->elf, NULL) :
			       unpack(file)) &&
		      admit(file, inflation__allowance(file->status.st_size));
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

	*file = (struct elf_file){};

	int err = packed ? inflation__unpack(packed->d_buf, packed->d_size, &out) : -ENOENT;

	return err ?: elf_file__adopt(file, out.data, out.length);
}

static int find_nothing(Dwfl_Module *module UNUSED, void **data UNUSED, const char *name UNUSED,
			Dwarf_Addr base UNUSED, const char *path UNUSED, const char *link UNUSED,
			GElf_Word crc UNUSED, char **found UNUSED)
{
	return -1;
}

/* libdwfl may have been built without the file's compression. */
static int open_unpacked(const struct elf_file *file)
{
	if (!file->memory)
		return open_plain_file(file->path);

	size_t size;
	const char *bytes = elf_rawfile(file->elf, &size);
	int fd = memfd_create("module", MFD_CLOEXEC);

	if (fd < 0 || write(fd, bytes, size) == (ssize_t)size)
		return fd < 0 ? -ENOENT : fd;
	close(fd);
	return -ENOMEM;
}

int elf_file__relocate(struct elf_file *file)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = find_nothing,
		.section_address = dwfl_offline_section_address,
	};
	/* libdwfl reads the file afresh, with no section hidden. */
	int fd = file->inflates_too_far ? -ENOENT : open_unpacked(file);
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

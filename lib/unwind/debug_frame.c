// SPDX-License-Identifier: GPL-2.0-only
#include "unwind/debug_frame.h"

#include "elf/elf_file.h"

static int begin(struct debug_frame *frame, Elf *file)
{
	static const char *const kinds[] = { "frame", NULL };
	int err = debug_sections__prepare(file, kinds, &frame->inflated);
	Elf_Scn *section = debug_sections__find(file, kinds[0]);

	if (err || !section)
		return err ?: -ENOENT;
	errno = 0;
	frame->dwarf = dwarf_begin_elf(file, DWARF_C_READ, NULL);
	frame->cfi = dwarf_getcfi(frame->dwarf);

	Elf_Data *data = elf_getdata(section, NULL);

	/* Of another type, libelf may have swapped bytes that libdw reads as they were. */
	if (!frame->cfi || !data || data->d_type != ELF_T_BYTE)
		return libelf__error(-ENOENT);
	cfi_guard__init_debug_frame(&frame->guard, file, data);
	return 0;
}

int debug_frame__init(struct debug_frame *frame, Elf *file)
{
	int err = begin(frame, file);

	if (err)
		debug_frame__exit(frame);
	return err;
}

void debug_frame__exit(struct debug_frame *frame)
{
	cfi_guard__exit(&frame->guard);
	dwarf_end(frame->dwarf);
	inflated__exit(&frame->inflated);
	*frame = (struct debug_frame){ 0 };
}

// SPDX-License-Identifier: GPL-2.0-only
#include "elf/inflation.h"

#include <lzma.h>
#include <string.h>
#include <sys/param.h>
#include <zstd.h>

#include "elf/sections.h"

#define MAX_SECTION_SIZE UINT32_MAX
#define ZDEBUG_MAGIC 0x5a4c4942 /* "ZLIB" */

/* From the file itself, since libelf may copy a whole section to give its first bytes. */
static u64 read_size(Elf *elf, const GElf_Shdr *header, size_t at, size_t width, bool big_endian)
{
	size_t size;
	const u8 *bytes = (const u8 *)elf_rawfile(elf, &size);
	u64 value = 0;

	if (!bytes || header->sh_offset > size || at + width > size - header->sh_offset)
		return 0;
	for (size_t i = 0; i < width; i++)
		value = value << 8 |
			bytes[header->sh_offset + at + (big_endian ? i : width - 1 - i)];
	return value;
}

static u64 flagged_size(Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
	const char *ident = elf_getident(elf, NULL);
	size_t word = ident[EI_CLASS] == ELFCLASS32 ? 4 : 8;

	if (!gelf_getshdr(section, header) || !(header->sh_flags & SHF_COMPRESSED))
		return 0;
	return read_size(elf, header, word, word, ident[EI_DATA] == ELFDATA2MSB);
}

static u64 zdebug_size(Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
	/* libdw takes any section that it knows in this form, not only .zdebug_*. */
	if (strncmp(elf__section_name(elf, section, header), ".z", 2) != 0 ||
	    read_size(elf, header, 0, 4, true) != ZDEBUG_MAGIC)
		return 0;
	return read_size(elf, header, 4, 8, true);
}

int inflation__limit(Elf *elf, u64 allowance)
{
	int hidden = 0;

	/* The names of the sections may be compressed, so they are read in a second pass. */
	for (int by_name = 0; by_name < 2; by_name++) {
		for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
			GElf_Shdr header;
			u64 size = (by_name ? zdebug_size : flagged_size)(elf, section, &header);

			if (!size || header.sh_type == SHT_NOBITS)
				continue;
			if (size <= allowance && size <= MAX_SECTION_SIZE) {
				allowance -= size;
				continue;
			}
			header.sh_type = SHT_NOBITS;
			if (!gelf_update_shdr(section, &header))
				return -1;
			hidden++;
		}
	}
	return hidden;
}

#define MAX_UNPACKED (256 << 20)
#define STEP (1 << 16)

static int unpack_xz(const void *packed, size_t size, u64 limit, struct outbuf *out)
{
	lzma_stream stream = { .next_in = packed, .avail_in = size };
	lzma_ret status = lzma_stream_decoder(&stream, MAX_UNPACKED, 0);

	while (status == LZMA_OK && out->length < limit) {
		stream.next_out = (u8 *)outbuf__reserve(out, STEP);
		stream.avail_out = STEP;
		status = stream.next_out ? lzma_code(&stream, LZMA_FINISH) : LZMA_MEM_ERROR;
		out->length = stream.total_out;
	}
	lzma_end(&stream);
	if (status == LZMA_OK || status == LZMA_MEMLIMIT_ERROR)
		return -EFBIG;
	return status == LZMA_STREAM_END ? 0 : status == LZMA_MEM_ERROR ? -ENOMEM : -ENOENT;
}

/* zstd notes the size of a file that it packs. */
static int unpack_zstd(const void *packed, size_t size, u64 limit, struct outbuf *out)
{
	u64 length = ZSTD_getFrameContentSize(packed, size);

	if (length == ZSTD_CONTENTSIZE_ERROR || length == ZSTD_CONTENTSIZE_UNKNOWN)
		return -ENOENT;
	if (length > limit)
		return -EFBIG;
	if (!outbuf__reserve(out, length))
		return -ENOMEM;
	out->length = length;
	return ZSTD_decompress(out->data, length, packed, size) == length ? 0 : -ENOENT;
}

int inflation__unpack(const void *packed, size_t size, struct outbuf *out)
{
	u64 limit = MIN(inflation__allowance(size), MAX_UNPACKED);
	bool is_xz = size > 6 && !memcmp(packed, "\3757zXZ", 6);
	int err = (is_xz ? unpack_xz : unpack_zstd)(packed, size, limit, out);

	if (err)
		outbuf__exit(out);
	return err;
}

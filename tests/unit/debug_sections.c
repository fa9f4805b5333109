// SPDX-License-Identifier: GPL-2.0-only
#include <endian.h>
#include <zlib.h>

#include "cfi_image.h"
#include "elf/debug_sections.h"
#include "elf/elf_file.h"
#include "elf/inflation.h"
#include "test.h"

#define FRAME 2 /* the index of the section */

static const char *const kinds[] = { "frame", NULL };
static const char content[] = "what the section holds";

/* An image whose .debug_frame is that content, compressed, and claims to be of @size bytes. */
static struct cfi_image *new_image(u64 size)
{
	struct cfi_image *image = malloc(sizeof(*image));
	Elf64_Chdr header = { .ch_type = ELFCOMPRESS_ZLIB, .ch_size = size, .ch_addralign = 1 };
	uLongf length = sizeof(image->code) - sizeof(header);

	CU_ASSERT_PTR_NOT_NULL_FATAL(image);
	cfi_image__init(image, unwind_arch__find("x86_64", false), "", 0);
	cfi_image__use_debug_frame(image);
	memcpy(image->code, &header, sizeof(header));
	compress(image->code + sizeof(header), &length, (const u8 *)content, sizeof(content));
	image->sections[FRAME].sh_flags = SHF_COMPRESSED;
	image->sections[FRAME].sh_offset = CFI_IMAGE_CODE;
	image->sections[FRAME].sh_size = sizeof(header) + length;
	return image;
}

static bool is_content(const Elf_Data *data)
{
	return data && data->d_size == sizeof(content) && !strcmp(data->d_buf, content);
}

/* Takes over @image. */
static int prepare(struct cfi_image *image)
{
	struct elf_file file CLEANUP(elf_file__close) = {};
	struct inflated inflated CLEANUP(inflated__exit) = {};
	int err = elf_file__adopt(&file, image, sizeof(*image)) ?:
			  debug_sections__prepare(file.elf, kinds, &inflated);

	if (!err) {
		Elf_Scn *section = debug_sections__find(file.elf, "frame");

		/* libdw 0.188 reads the first, and later ones the second. */
		CU_ASSERT(is_content(elf_getdata(section, NULL)));
		CU_ASSERT(is_content(elf_rawdata(section, NULL)));
	}
	return err;
}

TEST(a_section_is_inflated_for_every_version_of_libdw)
{
	CU_ASSERT_EQUAL(prepare(new_image(sizeof(content))), 0);
}

TEST(a_section_of_the_wrong_size_is_told_from_one_that_is_too_large)
{
	CU_ASSERT_EQUAL(prepare(new_image(sizeof(content) + 1)), -ENOENT);
	CU_ASSERT_EQUAL(prepare(new_image(1ULL << 40)), -EFBIG);
}

/* With no bound on all the sections together. @old_name asks for the old kind of section. */
static int count_hidden(u64 size, const char *old_name)
{
	struct cfi_image *image = new_image(size);
	u64 big_endian = htobe64(size);

	if (old_name) {
		memcpy(image->names + image->sections[FRAME].sh_name, old_name,
		       strlen(old_name) + 1);
		image->sections[FRAME].sh_flags = 0;
		memcpy(mempcpy(image->code, "ZLIB", 4), &big_endian, sizeof(big_endian));
	}

	Elf *elf = cfi_image__open(image);
	int hidden = inflation__limit(elf, UINT64_MAX);

	elf_end(elf);
	free(image);
	return hidden;
}

TEST(no_section_inflates_to_4_gib)
{
	static const char *const old_names[] = { NULL, ".zdebug_frame", ".zgnu_debugaltlink" };

	for (size_t i = 0; i < ARRAY_SIZE(old_names); i++) {
		CU_ASSERT_EQUAL(count_hidden((4ULL << 30) - 1, old_names[i]), 0);
		CU_ASSERT_EQUAL(count_hidden(4ULL << 30, old_names[i]), 1);
	}
}

TEST(a_section_that_is_compressed_in_both_ways_is_refused)
{
	struct cfi_image *image = new_image(sizeof(content));

	memcpy(image->names + image->sections[FRAME].sh_name, ".zdebug_frame", 14);
	CU_ASSERT_EQUAL(prepare(image), -ENOENT);
}

TEST(only_the_first_section_of_a_kind_is_left_to_libdw)
{
	struct cfi_image *image = new_image(sizeof(content));
	struct elf_file file CLEANUP(elf_file__close) = {};
	struct inflated inflated CLEANUP(inflated__exit) = {};

	image->sections[FRAME + 1] = image->sections[FRAME];
	CU_ASSERT_EQUAL_FATAL(elf_file__adopt(&file, image, sizeof(*image)), 0);
	CU_ASSERT_EQUAL(debug_sections__prepare(file.elf, kinds, &inflated), 0);
	CU_ASSERT_EQUAL(inflated.size, sizeof(content));
	CU_ASSERT_EQUAL(elf64_getshdr(elf_getscn(file.elf, FRAME + 1))->sh_type, SHT_NOBITS);
}

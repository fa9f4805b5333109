/* SPDX-License-Identifier: GPL-2.0-only */
/* The flaws of images, and the remedy for each that fits the language and the recording. */
#ifndef FLAME_FOLD_NOTICES_REMEDIES_H
#define FLAME_FOLD_NOTICES_REMEDIES_H

#include "fold/notices/notices.h"

enum image_flaw {
	CHANGED,
	REWRITTEN,
	TOO_LARGE,
	REFUSED_CFI,
	NR_PATH_FLAWS, /* those above count in any frame */
	SAME_PATH = NR_PATH_FLAWS,
	NO_FRAME_POINTERS,
	NO_SYMBOLS,
	NO_JIT_MAP,
	FOREIGN_JIT_MAP,
	REUSED_JIT_CODE,
	NO_PYTHON_NAMES,
	NO_KERNEL_SYMBOLS,
	NO_DEBUG_INFO,
	NO_DEBUG_FILE,
	NO_SPLIT_UNIT,
	NR_IMAGE_FLAWS,
};

/* For @flaw, which weighs most in @image. */
const char *remedy__for_image(const struct notice_input *input, enum image_flaw flaw,
			      image_id image);

#endif

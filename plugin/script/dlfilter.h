/* SPDX-License-Identifier: GPL-2.0-only */
/* perf's filter ABI. */
#ifndef FLAME_SCRIPT_DLFILTER_H
#define FLAME_SCRIPT_DLFILTER_H

#include <perf/perf_dlfilter.h>

/* perf fills it in when it loads us. */
extern struct perf_dlfilter_fns perf_dlfilter_fns __attribute__((visibility("default")));

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * perf maps the recording, and we map programs and their debug info. Reading what has been
 * cut off such a file raises SIGBUS, for which perf has no handler.
 */
#ifndef FLAME_SCRIPT_BUS_ERROR_H
#define FLAME_SCRIPT_BUS_ERROR_H

/*
 * From now on that ends the process with a message and status 1. No mapped file is read while
 * the result is written, so none is left half done. Any other SIGBUS does what it did before.
 */
void bus_error__watch(void);

#endif

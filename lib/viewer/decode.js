// SPDX-License-Identifier: GPL-2.0-only
// Decodes the embedded profile. Documentation/embedded-format.txt has the format.

/**
 * The model of lib/profile/profile.h, column by column: row i of a table is
 * entry i of each of its columns. Columns of text hold indices into `strings`.
 * Row 0 of the tables from `strings` to `labels` means "none", and a row refers
 * only to lower rows of its own table. Every id has been checked. Counts and
 * weights are exact up to 2^53.
 *
 * @typedef {object} Profile
 * @property {string[]} strings
 * @property {{length: number, path: Uint32Array, buildId: Uint32Array, kind: Uint32Array,
 *   bias: BigUint64Array}} images `kind` is one of IMAGE_*.
 * @property {{length: number, name: Uint32Array, image: Uint32Array, flags: Uint32Array}} functions
 * @property {{length: number, outer: Uint32Array, function: Uint32Array, file: Uint32Array,
 *   line: Uint32Array, inlined: Uint32Array}} frames
 * @property {{length: number, offset: BigUint64Array, image: Uint32Array, frame: Uint32Array,
 *   flags: Uint32Array}} locations `frame` is the innermost one.
 * @property {{length: number, parent: Uint32Array, location: Uint32Array}} stacks
 * @property {{length: number, pid: Int32Array, tid: Int32Array, name: Uint32Array}} threads
 * @property {{length: number, rest: Uint32Array, key: Uint32Array, value: Uint32Array}} labels
 * @property {{length: number, name: Uint32Array, measure: Uint32Array, unit: Uint32Array,
 *   decimals: Uint32Array}} events
 * @property {{length: number, stack: Uint32Array, thread: Uint32Array, event: Uint32Array,
 *   labels: Uint32Array, count: Float64Array, weight: Float64Array}} totals
 * @property {Timeline} timeline
 * @property {Map<string, string>} facts
 * @property {Map<string, string>} settings The opening view: long option names and their values.
 * @property {Notice[]} notices
 */

/**
 * Entries in time order. `length` is 0 when no timeline was kept.
 *
 * @typedef {object} Timeline
 * @property {number} length
 * @property {bigint} start The first entry's time on the recording's clock, in nanoseconds.
 * @property {Float64Array} time Nanoseconds after `start`.
 * @property {Uint32Array} total The row of `totals` that gives stack, thread, event and labels.
 * @property {Uint32Array} count
 * @property {Float64Array} weight
 * @property {Int32Array} cpu -1 if not recorded.
 * @property {number} shift 0 if an entry is one sample; else it sums a slice of 2^shift ns.
 * @property {boolean} untimed The times only give an order: that of the lines of folded text.
 */

/**
 * "<share> <cause>. <remedy>" reads as a message. There is no share if `whole` is 0.
 *
 * @typedef {{kind: string, cause: string, remedy: string, part: number, whole: number}} Notice
 */

export const PROFILE_ELEMENT_ID = 'flame-profile';

export const IMAGE_USER = 0;
export const IMAGE_KERNEL = 1;
export const IMAGE_JIT = 2;
export const IMAGE_MARKER = 3;
export const IMAGE_OFF_CPU = 4;
export const FUNCTION_UNNAMED = 1;
export const LOCATION_RETURN = 1;

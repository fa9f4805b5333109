// SPDX-License-Identifier: GPL-2.0-only
// The bytes of the embedded profile: base64, zlib, sections and columns of varints.

const EMBED_VERSION = 1;
const EMBED_HEADER_SIZE = 12;

/** @param {string} what */
export function damagedProfile(what) {
	return new Error(`The embedded profile is damaged (${what}).`);
}

export function oversizedProfile() {
	return new Error(
		'The embedded profile would unpack to more than the limit for a file of its size.',
	);
}

/** Bytes yet to be read. Reading past their end throws. */
export class VarintReader {
	/**
	 * @param {Uint8Array} bytes
	 * @param {string} what Names them in errors.
	 */
	constructor(bytes, what) {
		this.bytes = bytes;
		this.what = what;
		this.at = 0;
	}

	/** @param {boolean} condition */
	expect(condition) {
		if (!condition) throw damagedProfile(this.what);
	}

	/** The next varint, rounded above 2^53. */
	next() {
		// Nearly all fit four bytes, and so a small integer.
		const { bytes, at } = this;
		for (let size = 0, small = 0; size < 4 && at + size < bytes.length; size++) {
			small |= (bytes[at + size] & 127) << (7 * size);
			if (bytes[at + size] < 128) {
				this.at = at + size + 1;
				return small;
			}
		}
		let value = 0;
		for (let scale = 1; this.at < this.bytes.length; scale *= 128) {
			const byte = this.bytes[this.at++];
			if (scale > 2 ** 62 && byte > 1) break;
			value += (byte & 127) * scale;
			if (byte < 128) return value;
		}
		throw damagedProfile(this.what);
	}

	nextExact() {
		const start = this.at;
		this.next();
		return this.bytes
			.subarray(start, this.at)
			.reduceRight((value, byte) => (value << 7n) | BigInt(byte & 127), 0n);
	}

	/**
	 * Reads all that is left. Two equal codes are followed by the number of further repeats.
	 *
	 * @param {Uint32Array | Float64Array} codes
	 * @param {number} first
	 * @param {number} limit
	 */
	fill(codes, first, limit) {
		let previous = -1;
		let previousAt = 0;
		for (let row = first; row < codes.length;) {
			const at = this.at;
			const code = this.next();
			this.expect(code < limit);
			codes[row++] = code;
			if (code === previous && (code < 2 ** 53 || this.repeatsExactly(previousAt))) {
				const end = row + this.next();
				this.expect(end <= codes.length);
				while (row < end) codes[row++] = code;
				previous = -1;
			} else {
				previous = code;
				previousAt = at;
			}
		}
		this.expect(this.at === this.bytes.length);
	}

	/**
	 * Reads the last two varints again, since rounding makes unequal ones look equal.
	 *
	 * @param {number} at
	 */
	repeatsExactly(at) {
		this.at = at;
		const first = this.nextExact();
		return first === this.nextExact();
	}
}

/**
 * A column of 32 bits, from its parameter on.
 *
 * @param {VarintReader} reader
 * @param {number} first The first row that is stored.
 * @param {number} length
 */
export function readNarrowColumn(reader, first, length) {
	const coding = reader.next();
	const values = new Uint32Array(length);
	reader.expect(coding <= 2);
	reader.fill(values, first, 2 ** 32);
	if (coding === 1) {
		for (let row = first, value = 0; row < length; row++) {
			values[row] = value = (value + ((values[row] >>> 1) ^ -(values[row] & 1))) | 0;
		}
	} else if (coding === 2) {
		for (let row = first; row < length; row++) values[row] = row - values[row];
	}
	return values;
}

/**
 * @param {Uint8Array} deflated
 * @param {number} size What it must inflate to: inflating stops there.
 */
async function inflateProfile(deflated, size) {
	const inflater = new DecompressionStream('deflate');
	const chunks = inflater.readable.getReader();
	const bytes = new Uint8Array(size);
	// In pieces, since a browser inflates each one whole before it hands anything over.
	const feed = async (writer = inflater.writable.getWriter()) => {
		for (let at = 0; at < deflated.length; at += 65536) {
			await writer.write(deflated.slice(at, at + 65536));
		}
		await writer.close();
	};
	let filled = 0;
	try {
		feed().catch(() => {}); // The reading side gets the same error.
		for (let chunk; !(chunk = await chunks.read()).done; filled += chunk.value.length) {
			bytes.set(chunk.value, filled);
		}
	} catch {
		filled = -1;
		chunks.cancel().catch(() => {});
	}
	if (filled !== size) throw damagedProfile('compressed data');
	return bytes;
}

/**
 * The sections by tag, and how many items a file of this size may hold.
 *
 * @param {string} base64
 */
export async function unpackProfile(base64) {
	let text;
	try {
		text = atob(base64);
	} catch {
		throw damagedProfile('base64');
	}
	const packed = new Uint8Array(text.length);
	for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);

	const deflated = packed.subarray(EMBED_HEADER_SIZE);
	const header = new DataView(packed.buffer);
	const version = text.length < EMBED_HEADER_SIZE ? 0 : header.getUint32(4, true);
	if (!version || !text.startsWith('FLAM')) throw damagedProfile('header');
	if (version > EMBED_VERSION) {
		throw new Error(
			`The embedded profile has format version ${version}, and this viewer reads up to ` +
				`${EMBED_VERSION}: use a newer release.`,
		);
	}
	const size = header.getUint32(8, true);
	if (size > Math.min(2 ** 26 + 64 * deflated.length, 2 ** 30)) throw oversizedProfile();

	const all = new VarintReader(await inflateProfile(deflated, size), 'sections');
	/** @type {Uint8Array[]} */
	const sections = [];
	while (all.at < size) {
		const tag = all.next();
		const length = all.next();
		all.expect(length <= size - all.at);
		if (tag && tag < 304) sections[tag] = all.bytes.subarray(all.at, all.at + length);
		all.at += length;
	}
	return { sections, maxItems: Math.min(2 ** 22 + 8 * deflated.length, 2 ** 29) };
}

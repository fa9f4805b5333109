// SPDX-License-Identifier: GPL-2.0-only

/** The fields of a protocol buffer, as a list of values for each number. */
export function decode(bytes) {
	const fields = Array.from({ length: 16 }, () => []);
	let at = 0;
	const varint = () => {
		let value = 0;
		for (let scale = 1; ; scale *= 128) {
			value += (bytes[at] & 127) * scale;
			if (bytes[at++] < 128) return value;
		}
	};
	while (at < bytes.length) {
		const [key, value] = [varint(), varint()];
		fields[key >> 3].push(key & 7 ? bytes.subarray(at, (at += value)) : value);
	}
	return fields;
}

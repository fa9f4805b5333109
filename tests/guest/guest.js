// SPDX-License-Identifier: GPL-2.0-only
// Boots Debian's kernel in an emulator that has no network and no disk, and runs commands in it.
// Nothing here records on the machine that runs the tests.
//
//   BUILD   holds guest-ARCH/vmlinuz and guest-ARCH/initramfs (default: build)
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import path from 'node:path';
import readline from 'node:readline';
import { after, test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { BUILD, parseFolded, parseNotices, SamplingMiss } from '../perf/harness.js';

const PATIENCE = 300_000;
const MACHINES = {
	x86_64: { console: 'ttyS0', options: [] },
	// Pointer authentication and SVE, with a cheap hash for the first.
	aarch64: { console: 'ttyAMA0', options: ['-M', 'virt', '-cpu', 'max,pauth-impdef=on'] },
};

const unpack = (text) => (text ? `${gunzipSync(Buffer.from(text, 'base64'))}` : '');

export class Guest {
	#qemu;
	#lines;
	#booted;

	constructor(arch) {
		const file = (name) => path.join(BUILD, `guest-${arch}`, name);
		const { console, options } = MACHINES[arch];
		const words = `console=${console} loglevel=1 panic=-1 mitigations=off no_timer_check flame_guest=yes`;
		this.#qemu = spawn(
			`qemu-system-${arch}`,
			[
				...['-accel', 'tcg', '-nic', 'none', '-smp', '2', '-m', '2G', '-no-reboot'],
				...['-nodefaults', '-display', 'none', '-serial', 'stdio', ...options],
				...['-kernel', file('vmlinuz'), '-initrd', file('initramfs'), '-append', words],
			],
			{ stdio: ['pipe', 'pipe', 'inherit'] },
		);
		this.#lines = readline.createInterface(this.#qemu.stdout)[Symbol.asyncIterator]();
		this.#booted = this.#answer();
	}

	stop() {
		this.#qemu.kill('SIGKILL');
	}

	async #answer() {
		const timer = setTimeout(() => this.stop(), PATIENCE);
		const log = [];
		for (let line; !(line = await this.#lines.next()).done; log.push(line.value)) {
			if (!line.value.startsWith('@ ')) continue;
			clearTimeout(timer);
			const [status, ...texts] = line.value.slice(2).split(' ');
			const [stdout, stderr] = texts.map(unpack);
			return { status: +status, stdout, stderr, notices: parseNotices(stderr ?? '') };
		}
		clearTimeout(timer);
		assert.fail(`the guest has stopped, or does not answer:\n${log.slice(-40).join('\n')}`);
	}

	/** Runs a script of sh -e as root: { status, stdout, stderr, notices }. */
	async run(script) {
		await this.#booted;
		this.#qemu.stdin.write(`${Buffer.from(script).toString('base64')}\n`);
		return this.#answer();
	}

	/** The same for a script that must succeed. */
	async ok(script) {
		const result = await this.run(script);
		assert.equal(result.status, 0, `${script}\n${result.stderr}`);
		return result;
	}

	/** Runs perf flame with @words. .stacks is what it drew, and .stdout what its program printed. */
	async flame(words, wrap = (command) => command) {
		const result = await this.ok(
			wrap(`rm -f stacks; perf flame --format folded -o stacks ${words} && echo @ && cat stacks`),
		);
		const [stdout, folded] = result.stdout.split(/^@\n/m);
		return { ...result, stdout, stacks: parseFolded(folded) };
	}
}

/** Returns what defines a test in one guest of @arch. As in scenario(), a miss gets a second try. */
export function testsIn(arch) {
	let guest;
	after(() => guest?.stop());
	return (name, body) =>
		test(`${arch}: ${name}`, async (t) => {
			guest ??= new Guest(arch);
			try {
				await body(guest);
			} catch (error) {
				if (!(error instanceof SamplingMiss) || process.env.ONCE) throw error;
				t.diagnostic(`REPEATED on a new recording, after: ${error.message}`);
				await body(guest);
			}
		});
}

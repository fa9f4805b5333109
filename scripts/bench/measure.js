// SPDX-License-Identifier: GPL-2.0-only
// Runs and times shell commands in the folder of the benchmark's inputs.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const ROUNDS = Number(process.env.ROUNDS || 7);
// A command sits out the remaining rounds once it has had this many seconds.
const BUDGET = 15;
// A timed command is stopped after this many seconds, which then are a lower bound on its time.
const PATIENCE = 180;
const TIMED_OUT = 124;

const folder = `${process.env.BUILD}/bench`;

export function make(...inputs) {
	const targets = inputs.map((name) => `${process.env.O}/bench/${name}`);

	if (spawnSync('make', ['-s', ...targets], { stdio: 'inherit' }).status !== 0)
		throw new Error(`cannot make ${inputs.join(' ')}`);
}

// With no limit in seconds, the command runs to its end.
export function run(command, limit = 0) {
	const result = spawnSync('timeout', [`${limit}`, 'sh', '-c', command],
		{ cwd: folder, encoding: 'utf8', maxBuffer: Infinity, stdio: ['ignore', 'pipe', 'pipe'] });

	if (result.status !== 0 && result.status !== TIMED_OUT)
		throw new Error(`${command}: ${result.error ?? result.stderr}`);
	return { ...result, stopped: result.status === TIMED_OUT };
}

// The command that runs a script of this folder.
export const node = (name) => `node ${new URL(name, import.meta.url).pathname}`;

export const installed = (program) => run(`command -v ${program} || true`).stdout !== '';

// The most memory that @reader holds on the output of @writer. The pages of a mapped file would count.
export const peakMegabytes = (writer, reader) =>
	Number(run(`${writer} | env time -f %M -o peak ${reader} && cat peak`).stdout) / 1024;

// The user and system time of all children so far.
function cpuSeconds() {
	const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ');

	return (Number(fields[13]) + Number(fields[14])) / 100;
}

export function once(command) {
	const [wall, cpu] = [performance.now(), cpuSeconds()];
	const { stopped } = run(command, PATIENCE);

	return { wall: (performance.now() - wall) / 1000, cpu: cpuSeconds() - cpu, stopped };
}

// Takes { name: command }, runs them in turns, and gives { name: the median wall time in seconds }.
export function race(commands, rounds = ROUNDS) {
	const runs = Object.entries(commands).map(([name, command]) => ({ name, command, times: [] }));

	// Not timed: brings the input into the page cache.
	run(runs[0].command);
	for (let round = 0; round < rounds; round++)
		for (const { command, times } of runs)
			if (times.reduce((sum, time) => sum + time.wall, 0) < BUDGET)
				times.push(once(command));

	return Object.fromEntries(runs.map(({ name, times }) => {
		const { wall, cpu, stopped } = times.sort((a, b) => a.wall - b.wall)[(times.length - 1) >> 1];

		console.log(`    ${name.padEnd(12)} ${wall.toFixed(3).padStart(8)} s ${cpu.toFixed(2).padStart(7)} s CPU` +
			`  ${stopped ? 'stopped unfinished' : `median of ${times.length}`}`);
		return [name, wall];
	}));
}

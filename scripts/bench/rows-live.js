// SPDX-License-Identifier: GPL-2.0-only
// Folding while recording.
import { node, once, peakMegabytes, race, run } from './measure.js';
import { atLeast, atMost, command, flame, floor } from './rows.js';

const RATE = 997;
// As in plugin/command/recorder.c.
const MAX_PIPED_CPUS = 32;

const record = (program) => `../perf-flame -q -o out.svg -- ${program}`;
const numbers = (line) => run(line).stdout.trim().split(/\s+/).map(Number);
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

function recordFor(seconds) {
	const [ended, drawn, bytes] =
		numbers(`${record(`sh -c './mixed ${seconds} > out; date +%s.%N'`)} && date +%s.%N && wc -c < perf.data`);

	console.log(`    ${seconds} s: ${(drawn - ended).toFixed(3)} s from exit to graph, ${(bytes / 1e6).toFixed(2)} MB`);
	return { wait: drawn - ended, megabytes: bytes / 1e6 };
}

// Runs two busy processes, with a fixed amount of work, under each of @recorders in turns.
function overheads(recorders) {
	const program = 'env time -f "%e %U %S" -o used sh -c "./deep 0 10000 & ./deep 0 10000; wait"';
	const rounds = Array.from({ length: 5 }, () => Object.values(recorders).map((recorder) => {
		run('rm -f perf.data perf.data.old');

		const { cpu } = once(recorder(program));
		const [wall, user, system] = numbers('cat used');
		const [lost] = numbers('"$PERF" script -i perf.data -G -F tid --show-lost-events | ' +
			'awk \'/PERF_RECORD_LOST/ { lost += $NF } END { print lost + 0 }\'');

		return { wall, cpu: cpu - user - system, lost };
	}));

	return Object.keys(recorders).map((name, i) => {
		const all = (key) => rounds.map((round) => round[i][key]);
		const [wall, cpu, lost] = [median(all('wall')), median(all('cpu')), Math.max(...all('lost'))];

		console.log(`    ${name.padEnd(12)} the program ${wall.toFixed(2)} s, all else ${cpu.toFixed(2)} s CPU, ${lost} lost`);
		return { wall, cpu, lost };
	});
}

export const rows = [
	{
		name: 'record', title: 'perf flame on a program that runs for 3 s, and for 60 s', inputs: ['mixed'],
		measure() {
			const brief = median([3, 3, 3].map((seconds) => recordFor(seconds).wait));
			const long = recordFor(60);

			return [
				atMost('disk for a second of CPU time', long.megabytes / 60, 1, ' MB'),
				atMost('exit to graph, 60 s against 3 s', Math.abs(long.wait - brief), 0.2, ' s'),
			];
		},
	},
	{
		name: 'overhead', title: 'perf flame against perf record and drawing its file, two cores busy', inputs: ['deep'],
		measure() {
			const [live, file] = overheads({
				live: record,
				file: (program) => `"$PERF" record -q -F ${RATE} --call-graph dwarf,32768 --no-bpf-event -m 1024 ` +
					`-- ${program} && ${command('perf.data')}`,
			});

			return [
				atMost('the program\'s time, over that with a file', live.wall / file.wall, 1),
				atMost('all other CPU time, over that with a file', live.cpu / file.cpu, 1),
				atMost('samples lost', live.lost, 0, ''),
			];
		},
	},
	{
		name: 'cores', title: 'perf flame on a replay of 200k copies of stacks', inputs: ['dwarf.pipe'],
		measure() {
			const samples = 200_000;
			const time = race({
				live: `REAL_PERF="$PERF" PERF=${new URL('replaying-perf', import.meta.url).pathname} ` +
					`STREAM="${node('replay.js')} dwarf.pipe ${samples}" ${record('true')}`,
			}, 3);

			return [atLeast('busy cores that it keeps up with', samples / time.live / RATE, MAX_PIPED_CPUS, '')];
		},
	},
	{
		name: 'pipe', title: 'the plugin on a pipe: -g, 1M samples; dwarf, 20k', inputs: ['shallow-1m.pipe', 'dwarf-20k.pipe'],
		measure() {
			return this.inputs.map((input) => {
				const time = race({ flame: `cat ${input} | ${flame('-')}`, floor: `cat ${input} | ${floor('-')}` }, 5);

				return atMost(`${input} over the floor`, time.flame / time.floor, 1.3);
			});
		},
	},
	{
		name: 'day', title: '24 hours with a million short processes', inputs: ['processes-1h.pipe', 'processes-24h.pipe'],
		measure() {
			const peaks = (reader) => this.inputs.map((input) => peakMegabytes(`cat ${input}`, reader));
			const perfs = peaks(floor('-'));

			console.log(`    perf alone: ${perfs.map(Math.round).join(' MB, then ')} MB, ` +
				`${Math.round(((perfs[1] - perfs[0]) * 2 ** 20) / (1e6 * 23 / 24))} bytes for each process`);
			return ['--every=10m', '--last=10m'].map((option) => {
				run('mkdir -p periods');

				const [first, last] = peaks(flame('-', option, '--output=periods/%s.svg')).map((peak, i) => peak - perfs[i]);

				run('rm -r periods');
				console.log(`    ${option}: ${first.toFixed(1)} MB more, then ${last.toFixed(1)} MB`);
				return atMost(`own memory, last hour over first: ${option}`, last / first, 1.2);
			});
		},
	},
];

// SPDX-License-Identifier: GPL-2.0-only
// Damaged recordings and failed writes: no crash, no hang, no half-written file, a true status.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { FOLDED, seeded, SMALL, small, smallApp } from './fixtures.js';
import {
	assertRefused,
	COMMAND,
	parseFolded,
	PERF,
	scenario,
	skip,
	total,
	word,
} from './harness.js';

const COUNTS = [...FOLDED, '--weight=samples'];
const OLD = 'the old graph\n';
const SOON = { timeout: 20_000 };

/* A header whose size is too small for a record. */
const BAD_RECORD = 'bytes hex=0900000000000400';

function assertFailed({ status, signal, stderr }, pattern) {
	assert.equal(signal, null);
	assert.notEqual(status, 0);
	assert.match(stderr, new RegExp(`^flame: .*${pattern.source}`, 'mi'));
}

scenario('a recording with no samples', (box) => {
	box.write('out.svg', OLD);
	const data = box.synth('event sample=callchain\ncomm name=app');
	assertRefused(box.flame(data), /no samples/);
	assertRefused(box.flame(data, ['-o', 'out.svg']), /no samples/);
	assert.equal(box.read('out.svg'), OLD);
});

scenario("perf's filters leave no samples", (box) => {
	assertRefused(
		box.flame(small(box), [], { perfArgs: ['--comms', 'nobody'] }),
		/no samples|none of/i,
		/filter|--comms/,
	);
});

for (const [what, args] of [
	['an input that is missing', ['-i', 'missing.data']],
	['a bad --cpu', ['--cpu', 'many']],
	['a bad --time', ['--time', 'never']],
]) {
	scenario(`${what} is perf's error, and nothing is drawn`, (box) => {
		const { status, stdout, stderr } = box.flame(small(box), [], { perfArgs: args });
		assert.ok(status > 0);
		assert.equal(stdout, '');
		assert.doesNotMatch(stderr, /no samples/);
	});
}

function damaged(box) {
	const more = `round\nround\n${BAD_RECORD}\nsample chain=${smallApp(box).chain('main')}`;
	return small(box, { more });
}

scenario('a damaged record: what could be read is written, and the status says so', (box) => {
	const result = box.flame(damaged(box), COUNTS);
	assertFailed(result, /partial/);
	assert.deepEqual(parseFolded(result.stdout), SMALL);
});

scenario('a partial result goes to FILE.partial, and is marked', (box) => {
	box.write('out.svg', OLD);
	assertFailed(box.flame(damaged(box), ['-o', 'out.svg']), /out\.svg\.partial/);
	assert.equal(box.read('out.svg'), OLD);
	assert.match(box.read('out.svg.partial'), /<text[^>]*>[^<]*partial/i);
	assert.deepEqual(parseFolded(box.run([COMMAND, 'out.svg.partial', ...COUNTS]).stdout), SMALL);
});

function everyRecord(box, header) {
	const app = smallApp(box);
	const sample = `sample chain=${app.chain('main;draw')} repeat=5\nround`;
	return box.synth(`
    header ${header}
    build-id path=${word(app.path)} id=${app.id}
    event name=cpu-clock sample=callchain switches
    event name=kmem:kmalloc sample=callchain fields=u64:bytes,string:site
    ${app.exec}
    ${sample}
    lost
    throttle
    switch out
    sample event=kmem:kmalloc .bytes=1 .site=here
    ${sample}`);
}

/** Whether perf dies on its own, with no filter: that is not ours to fix. */
const killsPerf = (box, data) => box.run([PERF, 'script', '-i', data, '-F', 'comm'], SOON).signal;

for (const header of ['', 'zstd', 'pipe']) {
	scenario(`a recording cut at any byte: ${header || 'plain'}`, (box) => {
		const whole = fs.readFileSync(everyRecord(box, header));
		const random = seeded(9);
		const cuts = [
			0,
			8,
			104,
			whole.length - 9,
			...Array.from({ length: 30 }, () => random(whole.length)),
		];
		for (const cut of cuts) {
			const data = box.write('cut.data', whole.subarray(0, cut));
			box.write('out', OLD);
			const { status, signal, stderr } = box.flame(data, [...COUNTS, '-o', 'out'], SOON);
			const where = `cut at ${cut} of ${whole.length}: ${stderr}`;
			if (signal) assert.ok(killsPerf(box, data), `${signal}, ${where}`);
			if (status !== 0) {
				assert.equal(box.read('out'), OLD, where);
				assert.notEqual(stderr, '', where);
			} else if (header === 'pipe') {
				assert.ok(endsWithRecord(whole, cut), where);
			} else {
				assert.equal(box.read('out'), 'app;main;draw 10\n', where);
			}
		}
	});

	scenario(`a recording with bytes changed at random: ${header || 'plain'}`, (box) => {
		const whole = fs.readFileSync(everyRecord(box, header));
		const random = seeded(31);
		for (let round = 0; round < 20; round++) {
			const bytes = Buffer.from(whole);
			bytes[random(bytes.length)] = random(256);
			const data = box.write('changed.data', bytes);
			const { signal, stderr } = box.flame(data, [], SOON);
			assert.ok(!signal || killsPerf(box, data), `${signal} in round ${round}: ${stderr}`);
		}
	});
}

/** A pipe has no length: one that stops between two records is as good as whole. */
function endsWithRecord(bytes, cut) {
	const TRACING_DATA = 66;
	let end = 16;
	while (end < cut)
		end +=
			bytes.readUInt16LE(end + 6) +
			(bytes.readUInt32LE(end) === TRACING_DATA ? bytes.readUInt32LE(end + 8) : 0);
	return end === cut;
}

scenario('a recording whose perf record was killed is not passed as whole', (box) => {
	const bytes = fs.readFileSync(small(box));
	const end = Number(bytes.readBigUInt64LE(40) + bytes.readBigUInt64LE(48));
	bytes.writeBigUInt64LE(0n, 48);
	const { status, signal, stderr } = box.flame(box.write('killed.data', bytes.subarray(0, end)));
	assert.ok(signal === null && status !== 0, stderr);
});

scenario('registers and a stack dump that are all noise', (box) => {
	const random = seeded(5);
	const tree = box.compile('tree.c', ['-static', '-fomit-frame-pointer']);
	const address = () => 0x401000 + random(0x70000);
	const slot = () => {
		const bytes = Buffer.alloc(8);
		bytes.writeBigUInt64LE(BigInt([address(), 0x7000 + 8 * random(64), 0][random(3)]));
		return bytes.toString('hex');
	};
	const samples = Array.from({ length: 500 }, () => {
		const [ip, stack] = [address(), Array.from({ length: 64 }, slot).join('')];
		return `sample ip=${ip} regs=0,0,0,0,0,0,${0x7000 + 8 * random(64)},0x7000,${ip} stack=${stack}`;
	});
	const start = ['event regs=0xff0fff stack=512', `mmap2 path=${word(tree)} start=0x400000`];
	assert.equal(total(box.counts(box.synth([...start, ...samples].join('\n')), [], SOON)), 500);
});

for (const [kind, make] of Object.entries({
	'a FIFO': (box) => (box.output(['mkfifo', 'image']), box.path('image')),
	'a device': () => '/dev/zero',
	'a link to a device': (box) => (
		fs.symlinkSync('/dev/zero', box.path('image')),
		box.path('image')
	),
	'a folder': (box) => box.dir,
	'an empty file': (box) => box.write('image', ''),
	'half an ELF file': (box) =>
		box.write('image', fs.readFileSync(box.image('half', ['f']).path).subarray(0, 4200)),
})) {
	scenario(`an image that is ${kind} keeps its samples`, (box) => {
		const app = smallApp(box);
		const data = box.synth(`
      event sample=callchain
      event name=task-clock regs=0xff0fff stack=64
      ${app.exec}
      mmap2 path=${word(make(box))} start=0x7000000
      sample chain=u,${app.at('draw')},0x7001010
      sample event=task-clock ip=${app.at('draw')} regs=0,0,0,0,0,0,0,0x7000,0x7001010 stack=00`);
		assert.match(box.flameOk(data, COUNTS, SOON).stdout, /^app;\[[^;]*\];draw 1\n$/);
	});
}

scenario('a full disk under standard output', (box) => {
	assertFailed(
		box.run(['sh', '-c', '"$@" > /dev/full', 'sh', ...box.flameCommand(small(box))]),
		/no space left/,
	);
});

scenario('a write that fails half-way leaves the old file, and no other', (box) => {
	const data = small(box);
	box.write('out/graph.svg', OLD);
	const limited = ['sh', '-c', 'trap "" XFSZ; ulimit -f 2; exec "$@"', 'sh'];
	assertFailed(
		box.run([...limited, ...box.flameCommand(data, ['-o', 'out/graph.svg'])]),
		/too large/,
	);
	assert.equal(box.read('out/graph.svg'), OLD);
	assert.deepEqual(fs.readdirSync(box.path('out')), ['graph.svg']);
});

scenario('-o in a folder that is not there', (box) => {
	assertFailed(box.flame(small(box), ['-o', 'no/such.svg']), /no\/such\.svg.*no such file/);
});

scenario('-o writes into a FIFO, and does not replace it', async (box) => {
	const data = small(box);
	box.output(['mkfifo', 'out']);
	const reader = box.start(['cat', 'out']);
	box.flameOk(data, [...COUNTS, '-o', 'out']);
	assert.deepEqual(parseFolded((await reader.done).stdout), SMALL);
	assert.ok(fs.statSync(box.path('out')).isFIFO());
});

scenario('a reader that has gone is a failure', async (box) => {
	const bytes = fs.readFileSync(small(box, { header: 'pipe' }));
	const run = box.start(['sh', '-c', 'cat | "$@"', 'sh', ...box.flameCommand('-')]);
	run.child.stdout.destroy();
	run.child.stdin.end(bytes);
	const { status, stderr } = await run.done;
	assert.ok(
		status === 128 + 13 || (status > 0 && /^flame: .*broken pipe/im.test(stderr)),
		`${status} ${stderr}`,
	);
});

scenario("a recording that belongs to somebody else gets the cause, not 'no samples'", (box) => {
	if (process.getuid()) skip('only root can give a file away');
	const data = small(box);
	fs.chownSync(data, 65534, 65534);
	const { status, stderr } = box.flame(data);
	assert.ok(status > 0);
	assert.match(stderr, /not owned by/);
	assert.doesNotMatch(stderr, /no samples/);
	assert.deepEqual(box.counts(data, [], { perfArgs: ['-f'] }), SMALL);
});

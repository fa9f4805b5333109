// SPDX-License-Identifier: GPL-2.0-only
// Tracepoint fields as weights and as root frames. Synthetic recordings only.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { FOLDED, small, smallApp } from './fixtures.js';
import { assertRefused, COMMAND, scenario, word } from './harness.js';

const KMALLOC = 'u64:call_site,u64:ptr,u64:bytes_req,u64:bytes_alloc,u32:gfp_flags,s32:node';
const BLOCK = 'u32:dev,u64:sector,u32:nr_sector,u16:ioprio,u8:tag,char8:rwbs,string:cmd';

function allocations(box, header = '') {
	const [app, kernel] = [smallApp(box), box.kernel(['kmalloc'])];
	const from = (stack) => `sample chain=${kernel.chain('kmalloc')},${app.chain(stack)}`;
	return box.synth(`
    header ${header}
    event name=kmem:kmalloc sample=callchain fields=${KMALLOC}
    ${app.exec}
    ${kernel.mmap}
    ${from('parse')} .bytes_req=20 .bytes_alloc=32 .node=-1 repeat=3
    ${from('draw')} .bytes_req=5000000000 .bytes_alloc=8589934592 .node=1`);
}

function writes(box, header = '') {
	const app = smallApp(box);
	const sample = `sample chain=${app.chain('main')}`;
	return box.synth(`
    header ${header}
    event name=block:block_rq_issue sample=callchain fields=${BLOCK}
    ${app.exec}
    ${sample} .nr_sector=8 .ioprio=258 .tag=200 .rwbs=WS .cmd=flush repeat=2
    ${sample} .nr_sector=100 .ioprio=1 .tag=1 .rwbs=FWFSMEAD .cmd=${word('a;<b>')}`);
}

for (const header of ['', 'swapped', 'zstd', 'pipe']) {
	const kind = header || 'plain';

	scenario(`--weight FIELD draws bytes allocated: ${kind}`, (box) => {
		const data = allocations(box, header);
		assert.deepEqual(box.folded(data), { 'app;parse;kmalloc': 3, 'app;draw;kmalloc': 1 });
		assert.deepEqual(box.folded(data, ['--weight=bytes_alloc']), {
			'app;parse;kmalloc': 96,
			'app;draw;kmalloc': 2 ** 33,
		});
	});

	scenario(`fields of every size and kind: ${kind}`, (box) => {
		const data = writes(box, header);
		for (const [field, weight] of [
			['nr_sector', 116],
			['ioprio', 517],
			['tag', 401],
		])
			assert.deepEqual(box.folded(data, ['--weight', field]), { 'app;main': weight });
		assert.deepEqual(box.counts(data, ['--by=field:rwbs']), {
			'rwbs=WS;main': 2,
			'rwbs=FWFSMEAD;main': 1,
		});
		assert.deepEqual(box.counts(data, ['--by=field:cmd']), {
			'cmd=flush;main': 2,
			'cmd=a:<b>;main': 1,
		});
	});
}

scenario('--by field:NAME roots by a number, with its sign, beside other roots', (box) => {
	assert.deepEqual(box.folded(allocations(box), ['--by=comm,field:node', '--weight=bytes_req']), {
		'app;node=-1;parse;kmalloc': 60,
		'app;node=1;draw;kmalloc': 5e9,
	});
});

scenario('the count stays the number of samples when a field weighs', (box) => {
	const boxes = box.boxes(writes(box), ['--weight=nr_sector', '--by=field:rwbs']);
	assert.equal(boxes.find(({ name }) => name === 'rwbs=WS').title, 'rwbs=WS (2 samples, 13.79%)');
});

scenario('the SVG opens again on the field that weighed it', (box) => {
	box.flameOk(writes(box), ['--weight=nr_sector', '--by=field:rwbs', '-o', 'out.svg']);
	assert.equal(
		box.output([COMMAND, 'out.svg', ...FOLDED]),
		'rwbs=FWFSMEAD;main 100\nrwbs=WS;main 16\n',
	);
});

for (const option of ['--weight=bytes', '--by=field:bytes']) {
	scenario(`${option} lists the right fields`, (box) => {
		assertRefused(box.flame(allocations(box), [option]), /bytes\b/, /bytes_req.*bytes_alloc/);
	});
}

scenario('a string cannot weigh', (box) => {
	assertRefused(box.flame(writes(box), ['--weight=rwbs']), /rwbs/, /nr_sector/);
});

scenario('a field is refused where there is no tracepoint', (box) => {
	assertRefused(box.flame(small(box), ['--weight=bytes_alloc']), /bytes_alloc/);
});

scenario('a negative value, such as an error, does not become a huge weight', (box) => {
	const app = smallApp(box);
	const data = box.synth(`
    event name=syscalls:sys_exit_read sample=callchain fields=s32:nr,s64:ret
    ${app.exec}
    sample chain=${app.chain('main')} .ret=4096
    sample chain=${app.chain('main')} .ret=-11`);
	assert.deepEqual(box.folded(data, ['--weight=ret']), { 'app;main': 4096 });
});

scenario('the event that has the field is drawn, wherever it stands', (box) => {
	const app = smallApp(box);
	const data = box.synth(`
    event name=cpu-clock sample=callchain
    event name=kmem:kfree sample=callchain fields=u64:call_site,u64:ptr
    event name=kmem:kmalloc sample=callchain fields=${KMALLOC}
    event name=kmem:kmem_cache_alloc sample=callchain fields=u64:bytes_alloc
    ${app.exec}
    sample chain=${app.chain('main')}
    sample event=kmem:kfree chain=${app.chain('render')} .ptr=7
    sample event=kmem:kmalloc chain=${app.chain('parse')} .bytes_alloc=64
    sample event=kmem:kmem_cache_alloc chain=${app.chain('draw')} .bytes_alloc=192`);
	assert.deepEqual(box.folded(data, ['--weight=bytes_alloc']), { 'app;parse': 64 });
	assert.deepEqual(box.folded(data, ['--weight=bytes_alloc', '--event=kmem:kmem_cache_alloc']), {
		'app;draw': 192,
	});
});

for (const event of ['probe:vfs_write', 'probe_libc:malloc']) {
	scenario(`the arguments of ${event}`, (box) => {
		const app = smallApp(box);
		const data = box.synth(`
      event name=${event} sample=callchain fields=u64:__probe_ip,u64:count,string:name
      ${app.exec}
      sample chain=${app.chain('main')} .count=512 .name=/etc/hosts repeat=2`);
		assert.deepEqual(box.folded(data, ['--weight=count', '--by=field:name']), {
			'name=/etc/hosts;main': 1024,
		});
	});
}

scenario('on a live pipe the fields of a tracepoint are those of the recording', (box) => {
	const app = smallApp(box);
	const data = box.synth(`
    header pipe
    event name=nowhere:event config=65000 sample=callchain fields=u64:bytes
    ${app.exec}
    sample chain=${app.chain('main')} .bytes=5`);
	assert.deepEqual(box.folded(data, [], { pipe: true }), { 'app;main': 1 });
	assert.deepEqual(box.folded(data, ['--weight=bytes'], { pipe: true }), { 'app;main': 5 });
	assertRefused(box.flame(data, ['--weight=size'], { pipe: true }), /no numeric field 'size'/);
});

for (const [type, isRead] of [
	['const char __attribute__((user)) *', true],
	['char[]', false],
	['int f((x))', false],
]) {
	scenario(`a field of type ${type} costs no other field`, (box) => {
		const app = smallApp(box);
		const name = 'x'.repeat(40);
		const data = box.synth(`
      event name=a:b sample=callchain fields=u64:${name},u64:bytes
      ${app.exec}
      sample chain=${app.chain('main')} .bytes=5 .${name}=7`);
		const original = `u64 ${name}`;
		const field = name.slice(0, original.length - type.length - 1);
		const text = fs.readFileSync(data, 'latin1').replace(original, `${type} ${field}`);
		fs.writeFileSync(data, text, 'latin1');

		assert.deepEqual(box.folded(data, ['--weight=bytes']), { 'app;main': 5 });
		assert.equal(box.flame(data, [`--weight=${field}`]).status, isRead ? 0 : 1);
	});
}

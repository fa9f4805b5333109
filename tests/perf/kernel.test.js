// SPDX-License-Identifier: GPL-2.0-only
// Kernel code, modules, BPF programs and the idle task. Synthetic recordings only.
import assert from 'node:assert/strict';
import { FOLDED, SMALL, small, smallApp } from './fixtures.js';
import { assertNotice, parseFolded, scenario, total } from './harness.js';

const MODULE = '0xffffffffc0000';
const IRQ = 'asm_common_interrupt;common_interrupt;handle_irq';

/* perf reads kallsyms at the first address of the kernel proper, and loses a module met before. */
scenario(
	'--kallsyms names the kernel and its modules, and an interrupt stands on user code',
	(box) => {
		const app = smallApp(box);
		const kernel = box.kernel(
			IRQ.split(';'),
			'ffffffffc0000000 t nvme_irq\t[nvme]\nffffffffc0000100 t nvme_poll\t[nvme]\n',
		);
		const data = box.synth(`
    event sample=callchain
    ${app.exec}
    ${kernel.mmap}
    mmap kernel path=/lib/modules/0/nvme.ko start=${MODULE}000 size=0x1000
    sample pid=0 chain=${kernel.chain('handle_irq')}
    sample pid=100 chain=k,${MODULE}110,${MODULE}010,${kernel.chain(IRQ).slice(2)},${app.chain('main;draw')}`);
		const frames = `${IRQ};nvme_irq;nvme_poll`.replace(/\w+/g, '$&_[k]');
		assert.deepEqual(box.counts(data, ['--kernel']), {
			'swapper;handle_irq_[k]': 1,
			[`app;main;draw;${frames}`]: 1,
		});
	},
);

scenario('a module with no symbols is named by its file', (box) => {
	const kernel = box.kernel(['vfs_read']);
	const data = box.synth(`
    event sample=callchain
    comm name=kworker/0:1
    ${kernel.mmap}
    mmap kernel path=/lib/modules/0/xfs.ko.xz start=${MODULE}000 size=0x1000
    sample chain=k,${MODULE}010,${kernel.at('vfs_read')}`);
	assert.match(
		box.flameOk(data, [...FOLDED, '--kernel']).stdout,
		/^kworker\/0:1;vfs_read_\[k\];\[xfs[.\w]*\]_\[k\] \d+\n$/,
	);
});

scenario('a BPF program that takes the place of another has its own name', (box) => {
	const kernel = box.kernel(['net_rx', 'consume']);
	const program = (name) => `ksymbol start=${MODULE}000 name=bpf_prog_0123456789abcdef_${name}`;
	const sample = `sample chain=k,${kernel.at('consume')},${MODULE}010,${kernel.at('net_rx')}`;
	const data = box.synth(`
    event sample=callchain
    ${kernel.mmap}
    ${program('first')}
    ${sample} repeat=2
    ${program('first')} unregister
    ${program('later')}
    ${sample} repeat=3
    ${program('later')} unregister`);
	assert.deepEqual(box.counts(data, ['--by=none', '--kernel']), {
		'net_rx_[k];bpf_prog_0123456789abcdef_first_[k];consume_[k]': 2,
		'net_rx_[k];bpf_prog_0123456789abcdef_later_[k];consume_[k]': 3,
	});
});

scenario('a kernel thread in a DWARF recording is whole with no user registers', (box) => {
	const kernel = box.kernel(['ret_from_fork', 'kthread', 'worker']);
	const data = box.synth(`
    event regs=0xff0fff stack=8192
    comm name=kworker
    ${kernel.mmap}
    sample chain=${kernel.chain('ret_from_fork;kthread;worker')}`);
	const { stdout, stderr } = box.flameOk(data, FOLDED);
	assert.equal(stdout, 'kworker;ret_from_fork;kthread;worker 250000\n');
	assert.equal(stderr, '');
});

scenario('a sample of the hypervisor is kept', (box) => {
	const app = smallApp(box);
	const data = box.synth(
		`event sample=callchain\n${app.exec}\nsample chain=hv,0x1234\nsample chain=${app.chain('main')}`,
	);
	assert.equal(total(box.counts(data)), 2);
});

scenario('samples of a guest, which perf leaves out, do not go in silence', (box) => {
	const data = small(box, { more: 'sample chain=guest,0xffffffff81000010 repeat=300' });
	const result = box.flameOk(data, [...FOLDED, '--weight=samples']);
	assert.deepEqual(parseFolded(result.stdout), SMALL);
	assertNotice(result, 75, /guest/);
});

const IDLE_LOOP = 'cpu_startup_entry;do_idle';

for (const [machine, idle, entry] of [
	['intel_idle', 'cpuidle_enter;cpuidle_enter_state;intel_idle', IRQ],
	[
		'a guest',
		'default_idle_call;default_idle;pv_native_safe_halt',
		'asm_sysvec_apic_timer_interrupt;irq_exit_rcu;__do_softirq',
	],
	['arm64', 'default_idle_call;arch_cpu_idle', 'el1h_64_irq;el1_interrupt;gic_handle_irq'],
]) {
	scenario(`--no-idle drops only the idle samples: ${machine}`, (box) => {
		const app = smallApp(box);
		const kernel = box.kernel(`${IDLE_LOOP};${idle};${entry}`.split(';'));
		const data = box.synth(`
      event sample=callchain
      ${kernel.mmap}
      ${app.exec}
      sample chain=${app.chain('main')} repeat=3
      comm pid=200 name=swapper
      ${app.mmap}
      sample chain=${app.chain('draw')}
      sample pid=0 chain=${kernel.chain(`${IDLE_LOOP};${idle}`)} repeat=90
      sample chain=${kernel.chain(`${IDLE_LOOP};${idle};${entry}`)} repeat=6`);
		assert.equal(total(box.counts(data)), 100);
		assert.deepEqual(box.counts(data, ['--no-idle']), {
			'app;main': 3,
			'swapper;draw': 1,
			[`swapper;${IDLE_LOOP};${idle};${entry}`]: 6,
		});
	});
}

scenario('a module is still known by its file once --last has forgotten samples', (box) => {
	const app = smallApp(box);
	const kernel = box.kernel(['vfs_read']);
	const data = box.synth(`
    header pipe
    event sample=callchain
    ${app.exec}
    ${kernel.mmap}
    mmap kernel path=/lib/modules/0/xfs.ko start=${MODULE}000 size=0x1000
    sample time=2000000000 chain=${kernel.chain('vfs_read')},${app.chain('main')}
    sample time=9000000000 chain=k,${MODULE}010,${kernel.at('vfs_read')},${app.chain('main')}`);
	const { stdout } = box.flameOk(data, [...FOLDED, '--last=1'], { pipe: true });
	assert.match(stdout, /^app;main;vfs_read;\[xfs\.ko\] \d+\n$/);
});

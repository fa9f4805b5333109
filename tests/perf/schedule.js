// SPDX-License-Identifier: GPL-2.0-only
// Synthetic recordings of the scheduler, with its wake-ups.

export const MS = 1e6;
export const IN_HARDIRQ = 8;
export const SOURCES = ['switch records', 'sched_switch'];

export const at = (ms) => `time=${Math.round((1000 + ms) * MS)}`;
export const inMs = (stacks) =>
	Object.fromEntries(Object.entries(stacks).map(([stack, ns]) => [stack, ns / MS]));

export const CONTEXT_SWITCHES = 'event name=context-switches period=1 sample=callchain switches';
export const SCHED_SWITCH =
	'event name=sched:sched_switch sample=callchain fields=char16:prev_comm,s32:prev_pid,' +
	's32:prev_prio,s64:prev_state,char16:next_comm,s32:next_pid,s32:next_prio';
export const SCHED_WAKING =
	'event name=sched:sched_waking sample=callchain fields=char16:comm,s32:pid,s32:prio,s32:target_cpu';

const KERNEL = [
	...['pipe_read', 'pipe_write', 'try_to_wake_up', 'hrtimer_wakeup', 'handle_softirqs'],
	...['asm_sysvec_apic_timer_interrupt', 'asm_exc_page_fault', 'get_signal'],
];

/** From 10 ms on, "app" waits for "producer", which waits for its child, which a timer wakes. */
export const CHAIN_OF_WAKERS = [
	[1, 200, 'forks 300'],
	[10, 100, 'sleeps main;consume;read pipe_read'],
	[11, 200, 'sleeps main;read pipe_read'],
	[12, 300, 'sleeps main pipe_read'],
	[20, 400, `wakes main pipe_write 300 .common_flags=${IN_HARDIRQ}`],
	[21, 300, 'runs'],
	[30, 300, 'wakes main;write pipe_write;try_to_wake_up 200'],
	[32, 200, 'runs'],
	[50, 200, 'wakes main;produce;write pipe_write;try_to_wake_up 100'],
	[53, 100, 'runs'],
];

/**
 * Process 100, "app", which perf has launched, and 200, "producer". A step is [ms, pid, what],
 * where what is "runs", "ticks USER", "sleeps USER KERNEL", "yields USER KERNEL", "loses", "round",
 * "forks PID" or "wakes USER KERNEL PID [WORD]". USER and KERNEL are stacks.
 */
export function schedule(box, steps, { source = SOURCES[0], header = '', name = 'context-switches' } = {}) {
	const app = box.image('app', ['main', 'consume', 'read', 'produce', 'write']);
	const kernel = box.kernel(KERNEL);
	const traced = source === 'sched_switch';
	const lines = steps.map(([ms, pid, what]) => {
		const [verb, user, inKernel, target, more = ''] = what.split(' ');
		const who = `pid=${pid} ${at(ms)}`;
		const chain = () => `chain=${kernel.chain(inKernel)},${app.chain(user)}`;
		const leave = (preempted) =>
			traced
				? `sample ${who} ${chain()} .prev_pid=${pid} .prev_state=${+!preempted}`
				: `sample ${who} ${chain()}\nswitch out preempt=${+preempted}`;
		return {
			runs: () => (traced ? `sample pid=0 ${at(ms)} .next_pid=${pid}` : `switch ${who}`),
			ticks: () => `sample event=cpu-clock ${who} chain=${app.chain(user)}`,
			sleeps: () => leave(false),
			yields: () => leave(true),
			wakes: () => `sample event=sched:sched_waking ${who} ${chain()} .pid=${target} ${more}`,
			forks: () => `fork pid=${user} ppid=${pid} ${at(ms)}`,
			loses: () => `lost ${who}`,
			round: () => 'round',
		}[verb]();
	});
	return box.synth(`
    header ${header}
    ${traced ? SCHED_SWITCH : `${CONTEXT_SWITCHES.replace('context-switches', name)} type=1 config=3`}
    ${SCHED_WAKING}
    event name=cpu-clock period=${MS} sample=callchain
    ${kernel.mmap}
    comm name=perf-exec
    ${app.exec}
    comm pid=200 name=producer
    ${app.mmap}
    ${lines.join('\n')}`);
}

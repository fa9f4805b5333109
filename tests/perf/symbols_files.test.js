// SPDX-License-Identifier: GPL-2.0-only
// Where an image's file and its debug info are found, and which are refused.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import {
	atMark,
	copy,
	idPath,
	INLINED,
	inspect,
	sampleAt,
	source,
	stacksOf,
	WITH_LINES,
} from './binaries.js';
import { hex, need, PERF, scenario, skip, word } from './harness.js';

const SYMFS = { perfArgs: ['--symfs', 'root'] };

const build = (box, flags = [], name = 'app') =>
	inspect(box, box.compile(source('inlines.c'), flags, { name }));

/** Leaves "app" stripped, with a link to "app.dbg", and its debug file as "kept". */
function buildStripped(box, flags) {
	const app = build(box, flags);
	box.output(['objcopy', '--only-keep-debug', '--compress-debug-sections', 'app', 'app.dbg']);
	box.output(['objcopy', '--strip-all', '--add-gnu-debuglink=app.dbg', 'app']);
	fs.renameSync(box.path('app.dbg'), box.path('kept'));
	return app;
}

function replaceByFifo(box, file) {
	fs.rmSync(box.write(file, ''));
	box.output(['mkfifo', file]);
}

scenario('a debug file is found in each of its places', (box) => {
	const app = buildStripped(box);
	// perf 6.12 itself crashes on a debug file under --symfs if the code is not there too.
	copy(box, app.path, `root${app.path}`);
	assert.equal(atMark(box, app, [], SYMFS), '[app]');
	for (const place of [
		'app.dbg',
		'.debug/app.dbg',
		'.debug/app',
		`.debug/${idPath(app.id)}/debug`,
		`root/.debug/${idPath(app.id)}/debug`,
		`root/usr/lib/debug/${idPath(app.id)}.debug`,
		`root/usr/lib/debug${box.dir}/app.dbg`,
		`root/usr/lib/debug${app.path}.debug`,
		`root/usr/lib/debug${app.path}`,
	]) {
		const file = copy(box, 'kept', place);
		const options = place.startsWith('root') ? SYMFS : {};
		assert.equal(atMark(box, app, ['--srcline'], options), WITH_LINES, place);
		fs.rmSync(file);
	}
});

for (const identity of ['sha1', 'md5', 'none']) {
	scenario(`the debug file of another build is refused: build id ${identity}`, (box) => {
		const app = buildStripped(box, [`-Wl,--build-id=${identity}`]);
		build(box, [`-Wl,--build-id=${identity}`, '-Dleaf=wrong'], 'app.dbg');
		assert.doesNotMatch(atMark(box, app), /wrong|middle/);
		copy(box, 'kept', '.debug/app.dbg');
		assert.equal(atMark(box, app), INLINED);
	});
}

scenario("a deleted file's successor is used only if it has the recorded build id", (box) => {
	const app = build(box);
	const deleted = { ...app, path: `${app.path} (deleted)` };
	assert.equal(atMark(box, deleted), INLINED);
	assert.equal(atMark(box, { ...deleted, id: undefined }), '[app (deleted)]');
});

scenario('perf archive carries all that another machine needs', (box) => {
	need('bzip2');
	const app = build(box);
	const data = sampleAt(box, app, app.marks());
	box.output([PERF, 'buildid-cache', '--add', app.path]);
	const archived = box.run([PERF, 'archive', data]);
	if (/not a perf-command/.test(archived.stderr)) skip('this perf is installed without archive');
	fs.rmSync(box.path('.debug'), { recursive: true });
	fs.rmSync(app.path);
	assert.deepEqual(stacksOf(box, data), ['[app]']);
	fs.mkdirSync(box.path('.debug'));
	box.output(['tar', 'xf', `${data}.tar.bz2`, '-C', '.debug']);
	assert.deepEqual(stacksOf(box, data), [INLINED]);
});

scenario('a file that only a running container has is found, with its debug file', async (box) => {
	need('unshare');
	if (box.run(['unshare', '-rm', 'true']).status) skip('mount namespaces are not allowed here');
	const waits = `#include <unistd.h>
    __attribute__((constructor)) void waits(void) { char c; write(1, "", 1); read(0, &c, 1); }`;
	const app = { ...buildStripped(box, [box.write('waits.c', waits)]), path: box.path('in/app') };
	build(box, ['-Dleaf=wrong'], path.relative(box.dir, box.write('in/app', '')));
	const script = 'mount -t tmpfs none in && cp app in && cp kept in/app.dbg && exec in/app';
	const child = spawn('unshare', ['-rm', 'sh', '-c', script], { cwd: box.dir });
	const exit = once(child, 'exit');
	try {
		await Promise.race([once(child.stdout, 'data'), exit]);
		const here = { pid: child.pid, header: `hostname=${os.hostname()} osrelease=${os.release()}` };
		assert.equal(atMark(box, app, [], here), INLINED);
		assert.equal(atMark(box, { ...app, id: undefined }, [], here), INLINED);

		// The work on a file starts with the first process that maps it, which may be gone.
		const map = `mmap2 path=${word(app.path)} start=0 size=0x100000`;
		const data = box.synth(`
      header ${here.header}
      build-id path=${word(app.path)} id=${app.id}
      event sample=callchain
      comm name=0 pid=4000000 time=10
      sample chain=u,0x900000
      ${map} time=900000000
      comm name=1 pid=${child.pid} time=900000001
      ${map}
      sample chain=u,${hex(app.offset(app.marks()[0]))}`);
		assert.equal(stacksOf(box, data)[1], INLINED);
	} finally {
		child.stdin.end();
		await exit;
	}
});

scenario('MiniDebugInfo names the functions of a stripped file', (box) => {
	need('xz');
	const app = buildStripped(box);
	box.output(['objcopy', '--strip-debug', 'kept', 'mini']);
	box.output(['xz', 'mini']);
	box.output(['objcopy', '--add-section', '.gnu_debugdata=mini.xz', 'app']);
	assert.equal(atMark(box, app), 'outer');
});

scenario('DWARF that dwz has shared is found by its path or its build id', (box) => {
	need('dwz');
	for (const link of ['shared', '/usr/lib/debug/.dwz/shared']) {
		const app = build(box);
		build(box, ['-O1'], 'twin');
		box.output(['dwz', '-m', 'moved', '-M', link, 'app', 'twin']);
		const byId = `root/usr/lib/debug/${idPath(inspect(box, box.path('moved')).id)}.debug`;
		for (const place of [link === 'shared' ? link : `root${link}`, byId]) {
			const file = copy(box, 'moved', place);
			assert.equal(atMark(box, app, ['--srcline'], SYMFS), WITH_LINES, place);
			replaceByFifo(box, file);
			assert.equal(atMark(box, app, [], SYMFS), 'outer');
			fs.rmSync(file);
		}
	}
});

scenario('a FIFO in place of a .dwo file costs only the inlined frames', (box) => {
	const app = build(box, ['-gsplit-dwarf']);
	replaceByFifo(
		box,
		fs.readdirSync(box.dir).find((name) => name.endsWith('.dwo')),
	);
	assert.equal(atMark(box, app), 'outer');
});

scenario('a .dwo file that links to a FIFO is not read', (box) => {
	const flags = ['-gsplit-dwarf', '-gdwarf-5'];
	const assemble = (code) => {
		const object = box.compile(box.write('app.s', code), [...flags, '-c'], { name: 'app.o' });
		return inspect(box, box.compile(object));
	};
	const code = box.read(box.compile(source('inlines.c'), [...flags, '-S', '-dA'], { name: 'app.s' }));
	assert.equal(atMark(box, assemble(code)), INLINED);
	// DW_FORM_GNU_ref_alt, which has libdw follow the link.
	const app = assemble(code.replace(/(\(DW_AT_abstract_origin\)\n\s*.uleb128) 0x13/g, '$1 0x1f20'));
	replaceByFifo(box, 'fifo');
	box.write('link', `${box.path('fifo')}\0${'i'.repeat(20)}`);
	box.output(['objcopy', '--add-section', '.gnu_debugaltlink.dwo=link', 'app.dwo']);
	assert.equal(atMark(box, app, [], { timeout: 20_000 }), 'outer');
});

scenario('a section that claims to inflate to a terabyte is refused', (box) => {
	const app = build(box, ['-gz']);
	const sections = box.output(['readelf', '-SW', app.path]);
	const bytes = fs.readFileSync(app.path);
	bytes.writeBigUInt64LE(1n << 40n, parseInt(/\.debug_info +\w+ +\w+ (\w+)/.exec(sections)[1], 16) + 8);
	fs.writeFileSync(app.path, bytes);
	assert.equal(atMark(box, app), 'outer');
});

scenario('debuginfod gives what is missing, but only when it is asked for', async (box) => {
	const app = buildStripped(box);
	const data = sampleAt(box, app, app.marks());
	fs.renameSync(app.path, box.path('code'));
	const files = { executable: 'code', debuginfo: 'kept' };
	const requests = [];
	const server = http.createServer(({ url }, response) => {
		const file = url.includes(app.id) && files[path.basename(url)];
		requests.push(url);
		response.writeHead(file ? 200 : 404).end(file ? fs.readFileSync(box.path(file)) : '');
	});
	await once(server.listen(0, '127.0.0.1'), 'listening');
	const draw = (urls, cache) => {
		const [perf, ...args] = box.flameCommand(data, ['--format=folded', '--weight=samples']);
		const env = { ...box.env, DEBUGINFOD_URLS: urls, DEBUGINFOD_CACHE_PATH: box.path(cache) };
		const options = { env: { ...env, no_proxy: '127.0.0.1' }, stdio: ['ignore', 'pipe', 'ignore'] };
		return text(spawn(perf, args, options).stdout);
	};
	try {
		const url = `http://127.0.0.1:${server.address().port}`;
		assert.equal(await draw('', 'unused'), '0;[app] 1\n');
		assert.deepEqual(requests, []);
		assert.equal(await draw(url, 'cache'), `0;${INLINED} 1\n`);
		files.executable = files.debuginfo = build(box, ['-Dleaf=wrong'], 'other').path;
		assert.equal(await draw(url, 'poisoned'), '0;[app] 1\n');
	} finally {
		server.close();
	}
});

scenario('more images than descriptors, on one core or all, give the same bytes', (box) => {
	need('taskset');
	const app = build(box);
	const address = (i) => 0x100000 * (i + 1);
	const lines = Array.from({ length: 1100 }, (_, i) => {
		fs.linkSync(app.path, box.path(`app${i}`));
		return `mmap2 path=${box.path(`app${i}`)} start=${address(i)} size=0x10000
      sample chain=u,${address(i) + Number(app.offset(app.marks()[0]))}`;
	});
	const data = box.synth(`event sample=callchain\ncomm name=app\n${lines.join('\n')}`);
	const limited = ['sh', '-c', 'ulimit -n 64 && exec "$@"', 'sh'];
	const [cpu] = /(?<=Cpus_allowed_list:\s+)\d+/.exec(fs.readFileSync('/proc/self/status', 'utf8'));
	const svg = box.output([...limited, ...box.flameCommand(data)]);
	assert.match(svg, /<title>leaf \(1,100 samples/);
	assert.equal(box.output(['taskset', '-c', cpu, ...box.flameCommand(data)]), svg);
});

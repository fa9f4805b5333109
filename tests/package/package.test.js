// SPDX-License-Identifier: GPL-2.0-only
// The tarball, make install, and the packages that `make deb rpm` built.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { BUILD, need, PERF, ROOT, scenario } from '../perf/harness.js';

function only(box, pattern) {
	const found = box
		.output(['sh', '-c', `ls -d "$0"/${pattern}`, BUILD])
		.trim()
		.split('\n');
	assert.equal(found.length, 1);
	return found[0];
}

const filesUnder = (box, folder) =>
	box.output(['find', folder, '!', '-type', 'd', '-printf', '%P\n']).split('\n').filter(Boolean).sort();

/** make as a user would run it, with none of the variables of the make that runs us. */
const make = (box, ...args) => box.output(['env', '-i', `PATH=${process.env.PATH}`, 'make', '-s', ...args]);

/** Uses each way in with the files under @root, which stand in for those of the system. */
function useInstalled(box, root, execDir) {
	const app = box.image('app', ['main', 'work']);
	box.synth(
		`event sample=callchain\ncomm name=app\n${app.mmap}\nsample chain=${app.chain('main;work')} repeat=3`,
		'perf.data',
	);
	const env = { PATH: `${root}/usr/bin:${process.env.PATH}`, PERF_EXEC_PATH: root + execDir };

	for (const command of [
		[PERF, 'flame', '-i', 'perf.data'],
		['perf-flame', '-i', 'perf.data'],
		[PERF, 'script', '--dlfilter', 'flame.so'],
		[PERF, 'script', 'report', 'flame'],
		[`${root}${execDir}/dlfilters/flame.so`, '-i', 'perf.data'],
	])
		assert.match(box.output(command, { env }), /<title>work \(3 samples, 100/, command.join(' '));
	assert.match(box.output([PERF, 'script', '--list-dlfilters'], { env }), /^ +flame\.so +\w/m);
}

scenario('make install puts each file in its place, and uninstall takes all away', (box) => {
	const root = box.path('staging area');
	const variables = [
		'-C',
		ROOT,
		`O=${BUILD}`,
		`DESTDIR=${root}`,
		'prefix=/usr',
		'perfexecdir=/usr/lib/perf-core',
	];

	make(box, ...variables, 'install');
	assert.deepEqual(filesUnder(box, root), [
		'usr/bin/perf-flame',
		'usr/lib/perf-core/dlfilters/flame.so',
		'usr/lib/perf-core/perf-flame',
		'usr/lib/perf-core/scripts/so/bin/flame-record',
		'usr/lib/perf-core/scripts/so/bin/flame-report',
		'usr/share/bash-completion/completions/perf-flame',
		'usr/share/man/man1/perf-flame.1',
		'usr/share/man/man1/perf-script-flame.1',
		'usr/share/zsh/site-functions/_perf-flame',
	]);
	useInstalled(box, root, '/usr/lib/perf-core');
	make(box, ...variables, 'uninstall');
	assert.deepEqual(filesUnder(box, root), []);
});

scenario("a system's libperf is used in place of kernel source", (box) => {
	const tools = `${process.env.KERNEL_TREE}/tools`;
	const system = box.path('system');
	fs.mkdirSync(system);
	make(
		box,
		'-C',
		`${tools}/lib/perf`,
		`OUTPUT=${system}/`,
		`prefix=${system}`,
		'libdir_relative=lib',
		'install_lib',
		'install_headers',
		'install_pkgconfig',
	);
	fs.copyFileSync(`${tools}/perf/include/perf/perf_dlfilter.h`, `${system}/include/perf/perf_dlfilter.h`);
	make(
		box,
		'-C',
		ROOT,
		`O=${box.path('build')}`,
		'KERNEL_TARBALL=',
		'CFLAGS=-O0',
		`PKG_CONFIG=pkg-config --with-path=${system}/lib/pkgconfig`,
		`LDFLAGS=-Wl,-rpath,${system}/lib`,
	);

	assert.match(box.output(['readelf', '-d', 'build/perf-flame']), /NEEDED.*libperf\.so/);
	const program = box.compile('tree.c');
	assert.match(
		box.output(['build/perf-flame', '-e', 'cpu-clock', '--format=folded', '-o', '-', '--', program]),
		/;main;/,
	);
});

scenario('the Debian package is clean under lintian', (box) => {
	need('lintian');
	const { status, stdout } = box.run(['lintian', '--fail-on', 'error,warning', only(box, 'deb/*.changes')]);
	assert.equal(status, 0, stdout);
});

scenario('the Debian package works, and is hardened', (box) => {
	box.output(['dpkg-deb', '-x', only(box, 'deb/perf-flame_*.deb'), 'root']);
	useInstalled(box, box.path('root'), '/usr/lib/perf-core');
	for (const file of ['perf-flame', 'dlfilters/flame.so']) {
		const elf = box.output(['readelf', '-Wld', '--dyn-syms', `root/usr/lib/perf-core/${file}`]);
		for (const mark of [/BIND_NOW/, /GNU_RELRO/, /GNU_STACK.* RW /, /__stack_chk_fail/, /printf_chk/])
			assert.match(elf, mark, file);
	}
});

scenario('the RPM works', (box) => {
	fs.mkdirSync(box.path('root'));
	box.output([
		'sh',
		'-c',
		'rpm2archive - <"$0" | tar -xzC root',
		only(box, 'rpm/RPMS/*/perf-flame-[0-9]*.rpm'),
	]);
	useInstalled(box, box.path('root'), '/usr/libexec/perf-core');
});

scenario('a second build, elsewhere and later, gives the same tarball and Debian package', (box) => {
	box.output(['git', 'clone', '-q', ROOT, 'again']);
	box.output(['env', '-i', `PATH=${process.env.PATH}`, 'make', '-C', 'again', 'deb'], { timeout: 900_000 });
	for (const first of [only(box, 'perf-flame-*.tar.gz'), only(box, 'deb/perf-flame_*.deb')])
		box.output(['cmp', first, first.replace(BUILD, 'again/build')]);
});

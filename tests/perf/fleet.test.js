// SPDX-License-Identifier: GPL-2.0-only
// The recipes and the unit for long recordings, as they are written, against stand-ins for the stores.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { COMMAND, counts, live, output, start, until } from './command.js';
import { BUILD, need, PERF, ROOT, scenario, total } from './harness.js';
import { decode } from './protobuf.js';

const DOCUMENTATION = path.join(ROOT, 'Documentation');
const SEND = path.join(DOCUMENTATION, 'send-profile');
const RECIPES = fs.readFileSync(path.join(DOCUMENTATION, 'recipes.txt'), 'utf8');
const UNIT = fs.readFileSync(path.join(DOCUMENTATION, 'perf-flame.service'), 'utf8');
const PATH = [BUILD, DOCUMENTATION, ...(PERF.includes('/') ? [path.dirname(PERF)] : []), process.env.PATH].join(':');
const BUSY = ['sh', '-c', 'while :; do :; done'];

const filesOf = (box, pattern) => fs.readdirSync(box.dir).filter((name) => pattern.test(name));

/** What both stores ask of a profile. */
function readProfile(bytes) {
	const fields = decode(gunzipSync(bytes));
	const strings = fields[6].map(String);
	for (const table of [3, 4, 5]) fields[table].forEach((entry, i) => assert.equal(decode(entry)[1][0], i + 1));
	for (const type of [...fields[1], ...fields[11]]) assert.match(strings[decode(type)[1][0]], /^\w+$/);
	const keys = fields[2].flatMap((sample) => decode(sample)[3].map((label) => strings[decode(label)[1][0]]));
	for (const key of keys) assert.match(key, /^[a-z_]\w*$/i);
	assert.ok(fields[2].length, 'no samples');
	return { bytes, strings, seconds: fields[9][0] / 1e9 };
}

const STORES = {
	// "Server HTTP API" of its manual, and pkg/ingester/pyroscope/ingest_handler.go.
	pyroscope: {
		read({ url }, body) {
			const { pathname, searchParams } = new URL(url, 'http://store');
			const { name, format, from, until: end } = Object.fromEntries(searchParams);
			const profile = readProfile(body);
			assert.deepEqual([pathname, format, name], ['/ingest', 'pprof', `perf{host=${os.hostname()}}`]);
			assert.match(`${from} ${end}`, /^\d+ \d+$/);
			assert.ok(from - 2 < profile.seconds && profile.seconds < Number(end) + 2, `${from} ${profile.seconds} ${end}`);
			return profile;
		},
		accept: (response) => response.end(),
		refuse: (response, why) => response.writeHead(422).end(why),
	},
	// proto/parca/profilestore/v1alpha1/profilestore.proto, and pkg/server/server.go.
	parca: {
		read({ url, headers }, body) {
			assert.equal(url, '/parca.profilestore.v1alpha1.ProfileStoreService/WriteRaw');
			assert.match(headers['content-type'], /^application\/grpc-web/);
			assert.deepEqual([body[0], body.readUInt32BE(1)], [0, body.length - 5]);
			const series = decode(decode(body.subarray(5))[2][0]);
			const labels = decode(series[1][0])[1].map(decode).map((label) => `${label[1]}=${label[2]}`);
			assert.deepEqual(labels, ['__name__=perf', `host=${os.hostname()}`]);
			return readProfile(decode(series[2][0])[1][0]);
		},
		accept: (response) => response.end(Buffer.from('\0\0\0\0\0\x80\0\0\0\x10grpc-status: 0\r\n', 'latin1')),
		refuse: (response, why) => response.writeHead(200, { 'Grpc-Status': 3, 'Grpc-Message': encodeURI(why) }).end(),
	},
};

/** Calls @body with { url, profiles, refusals } of a stand-in. */
async function withStore(kind, body) {
	need('curl');
	const store = { profiles: [], refusals: [] };
	const server = http.createServer(async (request, response) => {
		const bytes = Buffer.concat(await request.toArray());
		try {
			assert.equal(request.method, 'POST');
			store.profiles.push(STORES[kind].read(request, bytes));
			STORES[kind].accept(response);
		} catch (error) {
			store.refusals.push(error);
			STORES[kind].refuse(response, error.message);
		}
	});
	await once(server.listen(0, '127.0.0.1'), 'listening');
	store.url = `http://127.0.0.1:${server.address().port}`;
	try {
		await body(store);
	} finally {
		server.close();
	}
}

const inShell = (box, line, ...env) => start(box, ['env', `PATH=${PATH}`, 'no_proxy=*', ...env, 'bash', '-c', line]);

/** Runs @line, with shorter periods, on a busy $PID until two have arrived; then stops it as systemd does. */
async function assertSends(box, store, line) {
	assert.doesNotMatch(line, / -a |localhost/);
	const service = start(box, BUSY);
	const job = inShell(box, `exec ${line.replace(/--every \w+/, '--every 1s')}`, `PID=${service.pid}`);
	try {
		await until(() => store.profiles.length > 1 || store.refusals.length || job.exitCode !== null);
	} finally {
		job.kill('SIGTERM');
		await job.ended;
		service.kill();
	}
	assert.deepEqual(store.refusals, []);
	assert.ok(store.profiles.length > 1, (await job.ended).stderr);
	assert.deepEqual(filesOf(box, /\.pb\.gz$/), []);
	box.write('got', store.profiles[0].bytes);
	assert.ok(total(counts(box, ['got']), /^sh;/));
	return job.ended;
}

for (const kind of Object.keys(STORES)) {
	live(`the recipe for ${kind} sends each period`, (box) =>
		withStore(kind, (store) => {
			const [line] = new RegExp(`perf flame .*send-profile ${kind} .*`).exec(RECIPES);
			return assertSends(box, store, line.replace(/http:[^']*/, store.url));
		}));

	scenario(`a file that ${kind} does not take stays, and the reason is told`, (box) =>
		withStore(kind, async (store) => {
			box.write('1.pb.gz', 'not a profile');
			const { status, stderr } = await inShell(box, `send-profile ${kind} ${store.url} 1.pb.gz`).ended;
			assert.match(stderr, /incorrect.+header.+check/);
			assert.notEqual(status, 0);
			assert.deepEqual(filesOf(box, /\.pb\.gz$/), ['1.pb.gz']);
		}));
}

scenario('a large profile reaches Parca whole', (box) =>
	withStore('parca', async (store) => {
		box.write('in', Array.from({ length: 20_000 }, (_, i) => `main;f${i} ${i + 1}\n`).join(''));
		output(box, ['in', '-o', '1.pb.gz']);
		const bytes = fs.readFileSync(box.path('1.pb.gz'));
		assert.deepEqual(await inShell(box, `send-profile parca ${store.url}/ 1.pb.gz`).ended, { status: 0, stderr: '' });
		assert.ok(bytes.length > 1 << 17 && bytes.equals(store.profiles[0].bytes));
	}));

live("the unit's command sends each period, and ends well", (box) =>
	withStore('pyroscope', async (store) => {
		const line = /^ExecStart=(.*)/m.exec(UNIT.replaceAll('\\\n', ' '))[1]
			.replace(' -a ', ' -p $PID ')
			.replace('%%', '%')
			.replace('/usr/local/bin/send-profile', SEND)
			.replace('${STORE}', /^Environment=STORE=(\w+)/m.exec(UNIT)[1])
			.replace('${URL}', store.url);
		const { status, stderr } = await assertSends(box, store, `env -u HOME ${line}`);
		assert.equal(status, 0, stderr);
	}));

scenario('systemd finds no fault in the unit', (box) => {
	need('systemd-analyze');
	const unit = box.write('perf-flame.service', UNIT.replace('ExecStart=perf-flame', `ExecStart=${COMMAND}`));
	const { status, stderr } = box.run(['systemd-analyze', 'verify', '--man=no', unit]);
	assert.doesNotMatch(stderr, /perf-flame/);
	assert.equal(status, 0, stderr);
});

live('the recipe for a spike writes on SIGUSR1', async (box) => {
	const [, begin, signal] = /^ (perf-flame .* &)\n (kill .*)/m.exec(RECIPES);
	const service = start(box, BUSY);
	const job = inShell(box, `exec 2>told; ${begin} until grep -q USR1 told; do sleep 0.1; done
		until ls spike-*.svg; do sleep 1; ${signal}; done; kill $!; wait $!`, `PID=${service.pid}`);
	try {
		await until(() => job.exitCode !== null);
	} finally {
		service.kill();
	}
	assert.equal(job.exitCode, 0, box.read('told'));
	assert.ok(total(counts(box, [filesOf(box, /^spike-\d{6}\.svg$/)[0]]), /^sh;/));
});

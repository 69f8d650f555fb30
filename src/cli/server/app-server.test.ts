import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { rawGet, serve } from '../../testing/loopback.ts';
import { scratchFolder } from '../../testing/scratch.ts';
import { createAppServer } from './app-server.ts';
import { Feed } from './feed.ts';
import { listen } from './listen.ts';

const capture = { name: 'bot.har', size: 7, read: (from) => Readable.from(['private'.slice(from)]) };

function serveApp(files) {
  const app = join(scratchFolder({ 'unnamed.txt': 'private' }), 'app');
  mkdirSync(app);
  writeFileSync(join(app, 'index.html'), '<head></head>');
  return serve(createAppServer(new Feed(files), app));
}

test('sends the policy as a header, and names the feed only when there is one', async () => {
  const bare = await rawGet(await serveApp([]), '/');
  expect(bare.headers['content-security-policy']).toContain("connect-src 'self'");
  expect(bare.body).not.toContain('turnlens-feed');
  expect((await rawGet(await serveApp([capture]), '/')).body).toContain('turnlens-feed');
});

test('serves a named file to its own page, from any byte', async () => {
  const origin = await serveApp([capture]);
  expect((await rawGet(origin, '/files/0', { origin, 'sec-fetch-site': 'same-origin' })).body).toBe('private');
  expect((await rawGet(origin, '/files/0?from=3')).body).toBe('vate');
});

test.each([
  { host: 'rebound.invalid' },
  { host: 'localhost.rebound.invalid' },
  { origin: 'http://other.invalid' },
  { origin: 'null' },
  { 'sec-fetch-site': 'same-site' },
])('serves no capture to %o', async (headers) => {
  const origin = await serveApp([capture]);
  for (const path of ['/files/0', '/feed']) expect((await rawGet(origin, path, headers)).status).toBe(403);
});

test.each([
  '/files/1',
  '/files/0?from=-1',
  '/files/../../unnamed.txt',
  '/../unnamed.txt',
  '/%2e%2e/unnamed.txt',
  '/%',
  '/%00',
])('has nothing at %s', async (path) => expect((await rawGet(await serveApp([capture]), path)).status).toBe(404));

test('a busy usual port gives way to a free one, and a busy named port is explained', async () => {
  const busy = Number(new URL(await serve(() => {})).port);
  const server = createServer();
  onTestFinished(() => void server.close());
  await expect(listen(server, { named: busy, usual: 0, flag: '--port' })).rejects.toThrow(`${busy} is already in use`);
  expect(await listen(server, { named: undefined, usual: busy, flag: '--port' })).toMatch(
    /^http:\/\/127\.0\.0\.1:\d+$/,
  );
});

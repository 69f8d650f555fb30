import { appendFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../testing/scratch.ts';
import { openFiles } from './files.ts';

test('a log that grows is read as it was when opened, and one that shrinks is noticed', async () => {
  const path = join(scratchFolder({ 'app.log': 'one two' }), 'app.log');
  const [{ content }] = await openFiles([path]);
  appendFileSync(path, ' three');
  expect(Buffer.from(await content.slice(4, 99).arrayBuffer()).toString()).toBe('two');
  truncateSync(path, 2);
  await expect(content.arrayBuffer()).rejects.toMatchObject({ name: 'NotReadableError' });
});

test('says why a path cannot be read', async () => {
  const folder = scratchFolder();
  await expect(openFiles([folder])).rejects.toThrow('it is a folder');
  await expect(openFiles([join(folder, 'gone.har')])).rejects.toThrow('gone.har: no such file or directory');
});

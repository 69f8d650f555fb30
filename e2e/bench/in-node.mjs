import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const CHILD = fileURLToPath(new URL('node-child.mjs', import.meta.url));

async function measure(work, path) {
  const { stdout } = await promisify(execFile)(process.execPath, [CHILD, work, path]);
  return JSON.parse(stdout);
}

export const inNode = {
  name: 'Node',
  check: (path) => measure('check', path),
  baseline: (path) => measure('baseline', path),
  close() {},
};

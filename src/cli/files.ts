import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, fstatSync, openSync, statSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { reasonOf, UsageError } from './failure.ts';
import { FileBlob } from './file-blob.ts';
import { tell } from './terminal.ts';

export interface NamedFile {
  readonly name: string;
  readonly content: FileBlob;
}

const wholeOf = (descriptor: number): FileBlob => new FileBlob(descriptor, 0, fstatSync(descriptor).size);

/** A pipe can be read only once, so it goes to a file. That has no name, and is gone however the command ends. */
async function spool(pipe: Readable): Promise<FileBlob> {
  const path = join(tmpdir(), `turnlens-${randomUUID()}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  await pipeline(pipe, createWriteStream(path, { fd: descriptor, autoClose: false }));
  return wholeOf(descriptor);
}

async function contentOf(path: string): Promise<FileBlob> {
  if (path === '-') {
    if (process.stdin.isTTY) tell('Paste a capture, then press Ctrl-D.');
    return spool(process.stdin);
  }
  const stats = statSync(path);
  if (stats.isDirectory()) throw new Error('it is a folder; name the files in it');
  return stats.isFile() ? wholeOf(openSync(path, 'r')) : spool(createReadStream(path));
}

/** The files as they are now, to be read from disk on demand. `-` is standard input. */
export async function openFiles(paths: readonly string[]): Promise<NamedFile[]> {
  const files: NamedFile[] = [];
  for (const path of new Set(paths)) {
    const name = path === '-' ? 'standard input' : path;
    try {
      files.push({ name, content: await contentOf(path) });
    } catch (error) {
      throw new UsageError(`Cannot read ${name}: ${reasonOf(error)}.`);
    }
  }
  return files;
}

import { openAsBlob } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import { reasonOf, UsageError } from './failure.ts';

export interface NamedFile {
  readonly name: string;
  readonly content: Blob;
}

async function openFile(path: string): Promise<NamedFile> {
  try {
    if ((await stat(path)).isDirectory()) throw new Error('it is a folder; name the files in it');
    await access(path, constants.R_OK);
    return { name: path, content: await openAsBlob(path) };
  } catch (error) {
    throw new UsageError(`Cannot read ${path}: ${reasonOf(error)}.`);
  }
}

/** The files as blobs that are read from disk on demand. */
export const openFiles = (paths: readonly string[]): Promise<NamedFile[]> => Promise.all(paths.map(openFile));

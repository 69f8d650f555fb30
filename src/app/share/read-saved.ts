import type { InputFile } from '../../analysis/read.ts';
import type { CaptureId, Held } from '../engine/held.ts';

/** Null when the files are not a saved capture. */
export async function readSaved(_id: CaptureId, _files: readonly InputFile[]): Promise<Held | null> {
  return null;
}

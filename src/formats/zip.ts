import { UnreadableInput } from '../model/errors.ts';
import { startsWith } from './bytes.ts';
import { textOf } from './text.ts';

// Only the directory is read here. Libraries unpack a member whole or in archive order, and a large HAR must be
// streamed while the bodies that it names are looked up.

export interface ZipMember {
  readonly name: string;
  readonly deflated: boolean;
  /** As stored. */
  readonly data: Uint8Array;
  readonly offset: number;
  readonly unpackedSize: number;
}

const END_OF_DIRECTORY = 0x06054b50;
const ZIP64_LOCATOR = 0x07064b50;
const DIRECTORY_ENTRY = 0x02014b50;
const SEE_ZIP64 = 0xffffffff;
const STORED = 0;
const DEFLATED = 8;

export const isZip = (start: Uint8Array): boolean =>
  startsWith(start, [0x50, 0x4b, 3, 4]) || startsWith(start, [0x50, 0x4b, 5, 6]);

function readDirectory(archive: Uint8Array): ZipMember[] {
  const view = new DataView(archive.buffer, archive.byteOffset, archive.length);
  const u16 = (at: number): number => view.getUint16(at, true);
  const u32 = (at: number): number => view.getUint32(at, true);
  const u64 = (at: number): number => Number(view.getBigUint64(at, true));

  let end = archive.length - 22;
  while (u32(end) !== END_OF_DIRECTORY) end--;
  const members: ZipMember[] = [];
  let entry = end >= 20 && u32(end - 20) === ZIP64_LOCATOR ? u64(u64(end - 12) + 48) : u32(end + 16);
  while (u32(entry) === DIRECTORY_ENTRY) {
    const extras = entry + 46 + u16(entry + 28);
    const name = textOf(archive.subarray(entry + 46, extras));
    const method = u16(entry + 10);
    if (u16(entry + 8) & 1) throw new UnreadableInput('The zip archive is encrypted. Unpack it first.');
    if (method !== STORED && method !== DEFLATED) {
      throw new UnreadableInput('The zip archive is not compressed with deflate. Unpack it first.');
    }
    // Numbers too large for their place stand, in this order, in the extra field with ID 1.
    let wide = extras;
    while (wide < extras + u16(entry + 30) && u16(wide) !== 1) wide += 4 + u16(wide + 2);
    const field = (at: number): number => {
      if (u32(at) !== SEE_ZIP64) return u32(at);
      wide += 8;
      return u64(wide - 4);
    };
    const [unpackedSize, size, header] = [field(entry + 24), field(entry + 20), field(entry + 42)];
    const offset = header + 30 + u16(header + 26) + u16(header + 28);
    const data = archive.subarray(offset, offset + size);
    members.push({ name, deflated: method === DEFLATED, data, offset, unpackedSize });
    entry = extras + u16(entry + 30) + u16(entry + 32);
  }
  return members;
}

/** The files of an archive, without folders and what macOS adds. */
export function zipMembers(archive: Uint8Array): ZipMember[] {
  try {
    return readDirectory(archive).filter(({ name }) => !/\/$|^__MACOSX\/|(^|\/)\.DS_Store$/.test(name));
  } catch (error) {
    throw error instanceof RangeError ? new UnreadableInput('The zip archive is cut off or damaged.') : error;
  }
}

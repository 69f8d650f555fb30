import { EXTENSIONS, type ExportFormat } from '../../export/formats.ts';

const READ_WITHIN_MS = 60_000;

/** Says nothing of the capture, whose own name may be private. */
export function fileNameFor(format: ExportFormat, redacted: boolean, time: number): string {
  const stamp = new Date(time).toISOString().replace(/T(\d\d):(\d\d).*/, '-$1$2');
  return `incident-${stamp}${redacted ? '-redacted' : ''}${EXTENSIONS[format]}`;
}

export function download(file: Blob, name: string): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), READ_WITHIN_MS);
}

export const EMBEDDED_ID = 'embedded-capture';

const CHUNK_BYTES = 3 * 2 ** 13;

async function base64Of(blob: Blob): Promise<string[]> {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  const parts: string[] = [];
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    parts.push(btoa(String.fromCharCode(...bytes.subarray(start, start + CHUNK_BYTES))));
  }
  return parts;
}

/** The one-file inspector with a saved capture in it. As base64, nothing in a prompt can close the element. */
export async function htmlOf(template: string, saved: Blob): Promise<Blob> {
  const opening = `<script id="${EMBEDDED_ID}" type="application/json">`;
  const place = template.lastIndexOf(`${opening}</`);
  if (place < 0) throw new Error('The inspector’s report.html has no place for a capture. Build Turnlens again.');
  const cut = place + opening.length;
  const parts = [template.slice(0, cut), '"', ...(await base64Of(saved)), '"', template.slice(cut)];
  return new Blob(parts, { type: 'text/html' });
}

/** The saved capture, from the text of that element. */
export function embeddedCapture(text: string): Blob {
  const binary = atob(JSON.parse(text));
  return new Blob([new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index))]);
}

/** Long lists cross to the page in pieces of this many rows. */
export const PAGE_SIZE = 100;

/** The positions on one page of a list. */
export function positionsOn(page: number, count: number): number[] {
  const start = page * PAGE_SIZE;
  return Array.from({ length: Math.max(0, Math.min(PAGE_SIZE, count - start)) }, (_, offset) => start + offset);
}

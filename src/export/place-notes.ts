import type { Analysis } from '../analysis/types.ts';
import { explain } from '../rules/table.ts';
import type { Note } from './saved/schema.ts';

export interface PlacedNote extends Note {
  /** "#7", or the finding's title. */
  readonly title: string;
  /** Its exchange, or its finding's first. Null when added traffic has removed the subject. */
  readonly exchange: number | null;
}

/** Notes with what they are about, in capture order. */
export function placeNotes({ capture, groups }: Analysis, notes: readonly Note[]): PlacedNote[] {
  const indexes = new Map(capture.exchanges.map(({ key }, index) => [key, index]));
  const placed = notes.map((note): PlacedNote => {
    const finding = note.on === 'finding' && groups.find(({ key }) => key === note.subject)?.findings[0];
    if (finding) return { ...note, title: explain(finding).title, exchange: finding.exchange };
    const exchange = indexes.get(note.subject) ?? null;
    return { ...note, title: exchange === null ? 'No longer in the capture' : `#${exchange}`, exchange };
  });
  return placed.sort((a, b) => (a.exchange ?? -1) - (b.exchange ?? -1));
}

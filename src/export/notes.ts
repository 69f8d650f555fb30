import { groupBy } from '../model/lists.ts';
import type { Note } from './saved/schema.ts';

/** A subject has one note at most. */
export const keyOfNote = ({ on, subject }: Omit<Note, 'text'>): string => `${on} ${subject}`;

/** One note per subject, with the text of each file that had one. */
export function joinNotes(notes: readonly Note[]): Note[] {
  return [...groupBy(notes, keyOfNote).values()].flatMap((same) => {
    const text = [...new Set(same.map((note) => note.text))].join('\n\n');
    return same[0] ? { ...same[0], text } : [];
  });
}

/** The notes after some were written anew. A blank one deletes. */
export function editNotes(notes: readonly Note[], edits: Iterable<Note>): Note[] {
  const latest = new Map([...notes, ...edits].map((note) => [keyOfNote(note), note]));
  return [...latest.values()].filter(({ text }) => text.trim());
}

import { plural } from '../../model/wording.ts';
import { useNoteEdits } from './store.ts';

const unsavedCount = (): number => useNoteEdits.getState().unsaved.length;

window.addEventListener('beforeunload', (event) => {
  if (unsavedCount() > 0) event.preventDefault();
});

/** Asked before the open capture is closed or replaced. */
export async function mayLeave(): Promise<boolean> {
  const count = unsavedCount();
  const advice = 'Notes are saved when you keep or share the capture.';
  return count === 0 || window.confirm(`Leave this capture and lose ${plural(count, 'unsaved note')}?\n\n${advice}`);
}

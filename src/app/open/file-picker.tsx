import type { ReactNode } from 'react';
import { chosen, openFiles } from './opening.ts';

const INPUT_ID = 'file-picker';

export function pickFiles({ add = false }: { add?: boolean } = {}): void {
  const input = document.getElementById(INPUT_ID);
  input?.toggleAttribute('data-add', add);
  input?.click();
}

/** The page's one file input. Visible buttons reach it through `pickFiles`. */
export function FilePicker(): ReactNode {
  return (
    <input
      id={INPUT_ID}
      className="visually-hidden"
      type="file"
      multiple
      tabIndex={-1}
      aria-label="Open capture"
      onChange={({ currentTarget: input }) => {
        void openFiles(chosen(input.files ?? []), { add: input.hasAttribute('data-add') });
        input.removeAttribute('data-add');
        // Otherwise choosing the same file again would not count as a change.
        input.value = '';
      }}
    />
  );
}

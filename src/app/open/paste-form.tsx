import { FilePlus, FolderOpen } from 'lucide-react';
import { type ClipboardEvent, type ReactNode, useState } from 'react';
import { formatCount } from '../../model/wording.ts';
import { Button } from '../ui/button.tsx';
import { pickFiles } from './file-picker.tsx';
import { openFiles, pasted } from './opening.ts';

// A text box lays out everything in it, which for a large HAR takes many seconds.
const LONGEST_SHOWN = 200_000;

export function PasteForm({ initial = '', canAdd = false }: { initial?: string; canAdd?: boolean }): ReactNode {
  const [text, setText] = useState(initial);
  const isLong = text.length > LONGEST_SHOWN;
  const isBlank = !/\S/.test(text);

  function keepLongPasteOut(event: ClipboardEvent): void {
    const clip = event.clipboardData.getData('text');
    if (clip.length <= LONGEST_SHOWN) return;
    event.preventDefault();
    setText(clip);
  }

  return (
    <div className="paste-form">
      <textarea
        className="mono"
        aria-label="Paste capture"
        placeholder={
          isLong
            ? `${formatCount(text.length)} characters are pasted and ready. That is too many to show here.`
            : 'Paste a HAR, log lines, a request body or a cURL command, or drop files anywhere on the page'
        }
        spellCheck={false}
        value={isLong ? '' : text}
        onChange={(event) => setText(event.target.value)}
        onPaste={keepLongPasteOut}
        onKeyDown={(event) => {
          if (event.key === 'Enter' && (event.metaKey || event.ctrlKey) && !isBlank) void openFiles(pasted(text));
        }}
      />
      <div className="row">
        <Button icon={FolderOpen} onClick={() => pickFiles()}>
          Choose files…
        </Button>
        {canAdd && (
          <Button icon={FilePlus} onClick={() => pickFiles({ add: true })}>
            Add files…
          </Button>
        )}
        <span className="push" />
        {canAdd && (
          <Button disabled={isBlank} onClick={() => openFiles(pasted(text), { add: true })}>
            Add to capture
          </Button>
        )}
        <Button variant="primary" disabled={isBlank} onClick={() => openFiles(pasted(text))}>
          Inspect
        </Button>
      </div>
    </div>
  );
}

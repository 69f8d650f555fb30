import { Columns2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Form } from '../../rewrite/snippets/table.ts';
import { DiffViewer, Viewer } from '../editor/viewers.tsx';
import { ask } from '../engine/client.ts';
import { useEngine } from '../engine/use-engine.ts';
import { IconButton } from '../ui/button.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { Answered } from '../ui/notice.tsx';
import type { Payload } from './queries.ts';
import { SideBySide } from './side-by-side.tsx';
import type { Subject } from './subject.ts';

const FORM_NAMES: Record<Form, string> = { json: 'JSON', curl: 'cURL', typescript: 'TypeScript', python: 'Python' };

function Snippet({ subject, form }: { subject: Subject; form: Form }): ReactNode {
  return (
    <Answered query={useEngine('fixSnippetOnScreen', [...subject, form])}>
      {(text) => (
        <Viewer
          label={`Corrected request as ${FORM_NAMES[form]}`}
          text={text}
          language={form === 'json' ? 'json' : 'code'}
        />
      )}
    </Answered>
  );
}

function Changes({ payload: { captured, corrected } }: { payload: Payload }): ReactNode {
  if (captured === corrected) return <Viewer label="Corrected payload" text={corrected} language="json" />;
  return (
    <DiffViewer
      original={captured}
      modified={corrected}
      originalLabel="Captured payload"
      modifiedLabel="Corrected payload"
      language="json"
      foldEqual={false}
    />
  );
}

export function PayloadPane({
  payload,
  redacted,
  subject,
}: {
  payload: Payload;
  redacted: boolean;
  subject: Subject;
}): ReactNode {
  const [chosen, choose] = useState<Form | 'changes'>('changes');
  const [isWide, setWide] = useState(false);
  const form = redacted ? 'changes' : chosen;
  return (
    <div className="fill fix-payload">
      <div className="toolbar">
        <code className="truncate">POST {payload.path}</code>
        {!redacted && (
          <div className="row push">
            <IconButton size="small" icon={Columns2} label="Side by side, in full" onClick={() => setWide(true)} />
            <select
              className="field"
              data-size="small"
              aria-label="Show as"
              value={form}
              onChange={(event) => choose(event.target.value as Form)}
            >
              <option value="changes">Changes</option>
              {Object.entries(FORM_NAMES).map(([value, name]) => (
                <option key={value} value={value}>
                  {name}
                </option>
              ))}
            </select>
            {form !== 'changes' && form !== 'json' && (
              <CopyButton size="small" text={() => ask('fixSnippet', ...subject, form)}>
                Copy {FORM_NAMES[form]}
              </CopyButton>
            )}
            <CopyButton variant="primary" size="small" text={() => ask('fixSnippet', ...subject, 'json')}>
              Copy payload
            </CopyButton>
          </div>
        )}
      </div>
      {form === 'changes' && (
        <div className="fix-sides">
          {payload.isUnchanged ? (
            <span>Nothing to change</span>
          ) : (
            <>
              <span className="toned" data-tone="error">
                − Captured
              </span>
              <span className="toned" data-tone="ok">
                + Corrected
              </span>
            </>
          )}
          <span className="push muted">{redacted ? 'Structure only' : 'Abridged here, whole when copied'}</span>
        </div>
      )}
      {isWide && <SideBySide subject={subject} onClose={() => setWide(false)} />}
      {form === 'changes' ? <Changes payload={payload} /> : <Snippet subject={subject} form={form} />}
    </div>
  );
}

import { type ReactNode, useState } from 'react';
import type { FieldMapping } from '../../formats/format.ts';
import { FIELD_LIST, FIELDS, type Field } from '../../formats/logs/fields.ts';
import type { RowSample } from '../../formats/logs/mapping.ts';
import { excerpt, plural } from '../../model/wording.ts';
import type { OpenFailure } from '../open/opening.ts';
import { Button } from '../ui/button.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Notice } from '../ui/notice.tsx';
import { mapOption, previewOf } from './preview.ts';
import { PreviewTable } from './preview-table.tsx';
import './mapping.css';

const MAIN_FIELDS: readonly Field[] = [
  'response_id',
  'previous_response_id',
  'conversation_id',
  'time',
  'model',
  'session_id',
  'user_id',
  'http_status',
  'input_tokens',
  'cached_tokens',
  'output_tokens',
  'input_count',
];
const OTHER_FIELDS = FIELD_LIST.filter((field) => !MAIN_FIELDS.includes(field) && field !== 'turn_log');

function withExample({ rows }: RowSample, column: string): string {
  const example = rows.find((row) => row[column])?.[column];
  return example ? `${column} (${excerpt(example, 28)})` : column;
}

interface MappingStepProps {
  failure: OpenFailure;
  retry: (mapping: FieldMapping) => void;
  onClose: () => void;
}

export function MappingStep({ failure, retry, onClose }: MappingStepProps): ReactNode {
  const { sample } = failure.data as { sample: RowSample };
  const [mapping, setMapping] = useState(sample.guess);
  const { rows, problems } = previewOf(sample, mapping);
  const calls = rows.filter((row) => row.isCall).length;
  const links = rows.filter((row) => row.continues).length;

  const choices = (fields: readonly Field[]): ReactNode => (
    <div className="mapping-fields">
      {fields.map((field) => (
        <label key={field}>
          {FIELDS[field].label}
          <select
            className="field"
            data-unset={!mapping[field] || undefined}
            value={mapping[field] ?? ''}
            onChange={(event) => setMapping({ ...mapping, [field]: event.target.value })}
          >
            <option value="">Not logged</option>
            {sample.columns.map((column) => (
              <option key={column} value={column}>
                {column === mapping[field] ? column : withExample(sample, column)}
              </option>
            ))}
          </select>
        </label>
      ))}
    </div>
  );

  return (
    <Dialog
      title="Which column is which?"
      description={`${failure.label}: ${sample.cause} Choose the fields that your log has.`}
      width={920}
      onClose={onClose}
      footer={
        <>
          <span className="mapping-status" role="status">
            {calls
              ? `${plural(calls, 'call')} and ${plural(links, 'link')} in the first ${plural(rows.length, 'row')}`
              : 'Choose a response ID, or a model with its tokens or prompt.'}
          </span>
          <CopyButton variant="ghost" text={() => mapOption(mapping)}>
            Copy as --map
          </CopyButton>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" disabled={!calls} onClick={() => retry(mapping)}>
            Read rows
          </Button>
        </>
      }
    >
      {choices(MAIN_FIELDS)}
      <details className="mapping-more">
        <summary>More fields: status, errors, bodies</summary>
        {choices(OTHER_FIELDS)}
      </details>
      {problems.length > 0 && (
        <Notice tone="warning">
          {problems[0]} {problems.length > 1 && `${plural(problems.length - 1, 'more cell')} could not be read.`}
        </Notice>
      )}
      <PreviewTable rows={rows} fields={[...MAIN_FIELDS, ...OTHER_FIELDS].filter((field) => mapping[field])} />
    </Dialog>
  );
}

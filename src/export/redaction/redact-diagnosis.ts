import type { Difference } from '../../cache/types.ts';
import type { Finding } from '../../model/finding.ts';
import { excerpt } from '../../model/wording.ts';
import type { Diagnosis, SavedBlock, SavedRun } from '../saved/diagnosis-schema.ts';
import type { Redactor } from './values.ts';
import { isPublicModel } from './vocabulary.ts';

const QUOTED_LENGTH = 60;

function redactBlock(block: SavedBlock, hide: Redactor): SavedBlock {
  const type = hide.word(block.type);
  return {
    ...block,
    type,
    // An attachment's text is only a caption. What tells two of them apart is in `opaque`.
    text: block.kind === 'media' ? `[${type}]` : hide.of(block.text),
    opaque: hide.ofOptional(block.opaque),
    name: block.name === block.type ? type : hide.ofOptional(block.name),
    id: hide.ofOptional(block.id),
    callId: hide.ofOptional(block.callId),
    path: hide.path(block.path),
    marker: block.marker && { ttl: block.marker.ttl && hide.word(block.marker.ttl) },
  };
}

function redactRun(run: SavedRun, hide: Redactor): SavedRun {
  if (run.origin.kind !== 'conversation') return run;
  return { ...run, origin: { kind: 'conversation', conversationId: hide.of(run.origin.conversationId) } };
}

/** One side of a change. Only a setting's can be a protocol value: a prompt that says "high" is still a prompt. */
function changed(text: string, cause: string | null, hide: Redactor): string {
  if (cause !== 'setting-changed') return hide.of(text);
  return isPublicModel(text) ? text : hide.word(text);
}

function redactDifference<Found extends Difference>(found: Found, hide: Redactor): Found {
  const { pointer, before, after, cause } = found;
  return {
    ...found,
    pointer: pointer && hide.path(pointer),
    before: changed(before, cause, hide),
    after: changed(after, cause, hide),
  };
}

/** For each way in which a finding can quote the start of an item, that item's text. Null where several start so. */
function textsByQuotation({ blocks }: Diagnosis): Map<string, string | null> {
  const texts = new Map<string, string | null>();
  for (const { text } of blocks.flatMap((ofItem) => ofItem[0] ?? [])) {
    const quotation = excerpt(text, QUOTED_LENGTH);
    texts.set(quotation, texts.has(quotation) && texts.get(quotation) !== text ? null : text);
  }
  return texts;
}

function redactFinding(finding: Finding, quoted: ReadonlyMap<string, string | null>, hide: Redactor): Finding {
  const redactValue = (name: string, text: string): string => {
    if (name === 'setting') return hide.path(text);
    if (name === 'field') return hide.ownerField(text);
    // The item's own stand-in, so that the reader can find it in the context.
    if (name === 'first' || name === 'text') return hide.of(quoted.get(text) ?? text).replace(/\n.*/s, '…');
    return name === 'reason' ? hide.word(text) : changed(text, finding.cause, hide);
  };
  const values = Object.entries(finding.values).map(([name, value]) => [
    name,
    typeof value === 'string' ? redactValue(name, value) : value,
  ]);
  return { ...finding, pointer: finding.pointer && hide.path(finding.pointer), values: Object.fromEntries(values) };
}

/** Families and assumptions stay: their words are our own, from a fixed table. */
export function redactDiagnosis(diagnosis: Diagnosis, hide: Redactor): Diagnosis {
  const quoted = textsByQuotation(diagnosis);
  return {
    ...diagnosis,
    blocks: diagnosis.blocks.map((blocks) => blocks.map((block) => redactBlock(block, hide))),
    runs: diagnosis.runs.map((run) => redactRun(run, hide)),
    links: diagnosis.links.map((link) => ({ ...link, outsideParentId: hide.ofOptional(link.outsideParentId) })),
    outlooks: diagnosis.outlooks.map(({ break: found, ...outlook }) => ({
      ...outlook,
      break: found && {
        ...redactDifference(found, hide),
        later: found.later.map((difference) => redactDifference(difference, hide)),
      },
    })),
    findings: diagnosis.findings.map((finding) => redactFinding(finding, quoted, hide)),
  };
}

import { holdsFingerprint } from '../model/credentials.ts';
import type { Item } from '../model/item.ts';
import { explain } from '../rules/table.ts';
import { isKind } from './evidence.ts';
import { REPAIRS } from './repairs/table.ts';
import type { Sending } from './strategies/sending.ts';
import type { Turn } from './turn.ts';
import type { RepairName } from './types.ts';

/** These change the start of the prompt, so nothing that is cached matches it at first. */
const NEW_PREFIX: readonly RepairName[] = ['move-changing-lines', 'lead-instructions'];
/** A strategy resolves these by how it sends the history. */
const LEFT_TO_THE_STRATEGY = ['broken-reasoning', 'broken-parent/not-stored', 'retried-rejection'];

const fingerprinted = new WeakMap<Item, boolean>();

function holdsCredential(item: Item): boolean {
  const holds = fingerprinted.get(item) ?? holdsFingerprint(JSON.stringify(item.value));
  fingerprinted.set(item, holds);
  return holds;
}

function unrepairedErrors(turn: Turn, replays: boolean): string[] {
  const mended = [
    ...LEFT_TO_THE_STRATEGY,
    ...REPAIRS.flatMap((repair) => (turn.repairs.has(repair.name) ? repair.mends : [])),
  ];
  if (replays) mended.push('broken-parent', 'lost-context/parent-ignored');
  if (turn.repairs.has('correct-parent')) mended.push('unpaired-tool-call/missing-call');
  return turn.evidence
    .findingsAt(turn.index)
    .filter((finding) => finding.severity === 'error' && !mended.some((kind) => isKind(finding, kind)))
    .map(explain)
    .map(({ title, fix }) => `Not repaired: ${title}. ${fix}`);
}

/** What the sender should know, whatever the strategy. */
export function generalCaveats(turn: Turn, { input, replays }: Sending): string[] {
  const { exchange, system, tools, fields, parent } = turn;
  const hasCredential =
    [...(system ? [system] : []), ...tools].some(holdsCredential) ||
    input.some(holdsCredential) ||
    holdsFingerprint(JSON.stringify(fields));
  const caveats = [
    replays &&
      turn.losesReasoning &&
      'Earlier reasoning was captured without its encrypted content and cannot be carried, so it is dropped and the model reasons afresh once.',
    parent &&
      NEW_PREFIX.some((name) => turn.repairs.has(name)) &&
      'The prompt starts differently, so a running thread misses the cache once.',
    turn.evidence.analysis.capture.redacted &&
      'The capture is redacted. Its text and IDs are stand-ins, so this shows structure only and cannot be sent.',
    exchange.fidelity === 'transcript' &&
      'The request was rebuilt from a transcript, so it may lack tools, system text and settings that were really sent.',
    hasCredential &&
      'A credential in this payload was replaced by its fingerprint, “[credential …]”. Put the real one back before sending.',
    exchange.socket &&
      fields.generate === false &&
      'This is a warm-up frame: generate is accepted only over a WebSocket.',
  ];
  return [...unrepairedErrors(turn, replays), ...caveats.filter((caveat) => typeof caveat === 'string')];
}

import { formatDuration } from '../model/wording.ts';
import { providerSaid, quoted, when } from './phrases.ts';
import type { Wording } from './rule.ts';
import { describeScopeChange } from './scope.ts';

const why = 'The server cannot load the history, so the turn fails, or goes on without it if the client falls back.';

const wording = (title: string, fix: string, evidence: Wording['message']): Wording => ({
  title,
  message: (v) =>
    `${evidence(v)}${when(v.meant, `The ID that was meant is ${quoted(v.meantId)}, from #${v.meant}.`)}${providerSaid(v)}`,
  why,
  fix,
});

export const BROKEN_PARENT_WORDINGS: Record<string, Wording> = {
  'wrong-kind': wording('Parent is the wrong kind of ID', 'Save response.id, from the body of the response.', (v) =>
    v.compacts
      ? `#${v.parent} is a compaction, which cannot be a parent: send its output as the input of a new chain.`
      : `${quoted(v.id)} is the ID of something else, such as a request, a message or a conversation.`,
  ),
  malformed: wording(
    'Parent ID is damaged',
    'Store the ID whole and unchanged: no trimming, no fixed-width column, no placeholder.',
    (v) => `${JSON.stringify(v.id ?? '')} is not an ID as the provider issued it.`,
  ),
  'not-stored': wording(
    'Parent was never stored',
    'Replay the history yourself, with encrypted reasoning. Turning store on is a retention decision, not a bug fix.',
    (v) =>
      v.parent === undefined
        ? 'Responses are not stored for this organisation, so none can be continued by ID.'
        : `#${v.parent} ran with store: false, so the server kept nothing to continue from.${v.forced ? ' The request did not ask for that; zero data retention forces it.' : ''}`,
  ),
  'other-connection': wording(
    'Parent lived on another connection',
    'After a reconnect, send the whole history with no parent ID.',
    (v) => `#${v.parent} was not stored, and existed only in the memory of its own WebSocket.`,
  ),
  'other-scope': wording(
    'Parent belongs to another scope',
    'Pin each chain to one host, project and key.',
    (v) => `Between #${v.parent} and this request ${describeScopeChange(v)}.`,
  ),
  unfinished: wording(
    'Parent had not finished',
    'Wait for a final status before continuing, and never continue from a failed response.',
    (v) => `#${v.parent} ${v.failed ? 'had failed' : 'was still running'} when this request named it.`,
  ),
  expired: wording(
    'Parent had expired',
    'Rebuild the history from your own copy and start a new chain.',
    (v) =>
      `#${v.parent} was ${formatDuration(Number(v.ageMs))} old, and the server keeps it for ${formatDuration(Number(v.keptMs))}.`,
  ),
  'not-yet-visible': wording(
    'Parent was not visible yet',
    'Back off briefly and retry with the same ID.',
    (v) => `${quoted(v.id)} was refused here and worked moments later, in #${v.later}.`,
  ),
  unsupported: wording(
    'Endpoint keeps no state',
    'Use manual replay with this endpoint.',
    () => 'This endpoint does not take a parent or conversation ID on this request.',
  ),
  'missing-item': wording(
    'Referenced item was not stored',
    'Send the whole item in place of its ID.',
    () => 'The input refers by ID to an item that the server does not have.',
  ),
  unknown: wording(
    'Parent not found',
    'Check where the ID came from, and rebuild the history from your own copy.',
    (v) =>
      v.evicted === undefined
        ? `The server could not use ${v.id ? quoted(v.id) : 'the ID'}, and the capture does not show why. It may be expired, deleted, unstored or from another project.`
        : `#${v.evicted} was not stored. A WebSocket remembers only the latest response of each lane, and forgets it when a continuation fails.`,
  ),
};

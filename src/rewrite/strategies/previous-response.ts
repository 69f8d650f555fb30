import { isStored } from '../../model/exchange.ts';
import { plural } from '../../model/wording.ts';
import { contextOf, openingOf, type Turn } from '../turn.ts';
import {
  explainGap,
  explainRestart,
  needsResending,
  newsFor,
  RESEND_CAVEAT,
  type Send,
  type Sending,
  storing,
} from './sending.ts';

function retentionOf(turn: Turn): Pick<Sending, 'state' | 'caveats'> {
  const { exchange, request, evidence, index } = turn;
  // The last turn of a chain need not be stored, so the client's choice stands.
  const endsItsChain = request.parentId !== null && exchange.outcome === 'final' && !evidence.childrenOf(index).length;
  if (exchange.compacts || (endsItsChain && !exchange.socket)) return { state: {}, caveats: [] };
  if (!exchange.socket || isStored(exchange)) return storing(turn, 'the prompt and the response for 30 days');
  return { state: {}, caveats: ['With store set to false, this chain works only within one WebSocket connection.'] };
}

/** The parent's ID, and only what is new. */
export const sendByPreviousResponse: Send = (turn) => {
  const { parent, request, gap } = turn;
  const { state, caveats } = retentionOf(turn);
  const parentId = turn.continues ? parent?.exchange.response?.id : null;
  if (parent && parentId) {
    const news = newsFor(turn, parent);
    const { socket } = parent.exchange;
    const isHeld = isStored(parent.exchange) || (socket && socket.connection === turn.exchange.socket?.connection);
    if (needsResending(parent) || !isHeld) {
      const flaw = isHeld ? 'still holds the uncorrected history' : 'was not stored';
      caveats.push(`${RESEND_CAVEAT}: the captured response to #${parent.index} ${flaw}.`);
    }
    const changes =
      request.parentId === parentId
        ? []
        : [`Names #${parent.index} as previous_response_id, and sends only ${plural(news.input.length, 'new item')}.`];
    return {
      state: { previous_response_id: parentId, ...state },
      input: news.input,
      replays: false,
      changes,
      caveats: [...caveats, ...news.caveats],
    };
  }
  if (!gap) return { state, input: contextOf(turn), replays: true, changes: explainRestart(turn, 'chain'), caveats };
  if (gap.holder !== 'response') return explainGap(gap);
  if (turn.exchange.outcome === 'rejected' && turn.evidence.has(turn.index, 'broken-parent')) {
    return `The provider did not accept its parent, ${gap.id}, and the capture does not show which turn was meant. Send the whole history from your own records, with no parent ID.`;
  }
  caveats.push('Its parent is outside the capture, so the history behind that ID is kept as it is, unseen.');
  return {
    state: { previous_response_id: gap.id, ...state },
    input: [...openingOf(turn), ...turn.news],
    replays: false,
    changes: [],
    caveats,
  };
};

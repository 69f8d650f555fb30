import { outputOf } from '../../model/exchange.ts';
import { asArray, asObject, type JsonObject } from '../../model/json.ts';
import { plural } from '../../model/wording.ts';
import { isBareReasoning, isReference } from '../replayable.ts';
import { contextOf, type Turn } from '../turn.ts';
import { explainGap, type Send } from './sending.ts';

const ENCRYPTED_REASONING = 'reasoning.encrypted_content';

function statelessFields(turn: Turn, changes: string[]): JsonObject {
  const { exchange, fields } = turn;
  if (exchange.api === 'messages' && fields.thread) {
    changes.push('Leaves out thread, so that the provider holds no history.');
    return { thread: undefined };
  }
  if (exchange.api !== 'responses' || exchange.compacts) return {};
  if (fields.store !== false) changes.push('Sets store to false, so that the provider keeps nothing.');
  const include = asArray(fields.include);
  const getsBareReasoning = turn.losesReasoning || outputOf(exchange).some(isBareReasoning);
  if (!getsBareReasoning || include.includes(ENCRYPTED_REASONING)) return { store: false };
  changes.push('Asks for encrypted reasoning, so that the next turn can replay it.');
  return { store: false, include: [...include, ENCRYPTED_REASONING] };
}

/** The whole history in every request. */
export const sendManually: Send = (turn) => {
  if (turn.gap) return explainGap(turn.gap);
  const input = contextOf(turn);
  const reference = input.find(isReference);
  if (reference && turn.exchange.api === 'responses') {
    return `It refers to the stored item ${asObject(reference.value).id}, which is outside the capture, and a request that stores nothing cannot use a reference. Capture the response that produced the item.`;
  }
  const { parentId, conversationId } = turn.request;
  const changes =
    parentId !== null || conversationId !== null
      ? [`Sends the whole history, ${plural(input.length, 'item')}, in place of an ID.`]
      : [];
  return { state: statelessFields(turn, changes), input, replays: true, changes, caveats: [] };
};

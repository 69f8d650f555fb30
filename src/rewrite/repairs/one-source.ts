import { omit } from '../../model/json.ts';
import type { Repair } from '../turn.ts';

export const oneSource: Repair = {
  name: 'one-source',
  label: 'Keep one source of history',
  mends: ['mixed-state'],
  apply(turn) {
    if (turn.request.parentId === null || turn.request.conversationId === null) return null;
    turn.fields = omit(turn.fields, 'previous_response_id', 'conversation');
    return 'Takes its history from one source, where it named both a previous response and a conversation.';
  },
};

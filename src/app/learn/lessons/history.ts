// Lessons on where a request's history comes from.
import { STRATEGY_NAMES, type Strategy } from '../../../model/exchange.ts';
import { brokenAndMended, type Lesson, type Variant } from './lesson.ts';

export const state: Lesson = {
  setup:
    'A chained bot keeps its cursor, the last response ID, in memory. Mid-chat its worker restarts, and the ID is gone.',
  shownCall: 3,
  question: 'The next message goes out with no parent. What happens?',
  choices: [
    'The provider finds the chat by its API key',
    'The request is rejected',
    'It succeeds, and the model remembers nothing',
  ],
  answer: 2,
  idea: 'The model has no memory',
  because:
    'History lives with the provider, under an ID, or with you, as items. A request that brings neither starts afresh.',
  variants: brokenAndMended('lost-context.chain-restarted', 'ID in memory', 'ID saved with the chat'),
  habits: [
    'Save the response ID with the chat, where any worker can find it.',
    'Keep your own transcript too.',
    'If the ID or the parent is gone, send that transcript, never the message alone.',
  ],
  cases: {
    'lost-context.chain-restarted':
      'The cursor is the only link to the history. Lose it, and the session goes on as a new thread with no error. Store it with the session.',
    'lost-context.parent-dropped':
      'A fallback that removes the ID turns a loud error into a quiet loss of memory. Retry with the whole history instead.',
  },
};

export const oneSource: Lesson = {
  setup: 'To be safe, a client sends `previous_response_id` and its whole transcript as well.',
  shownCall: 1,
  question: 'What does the model see?',
  choices: ['The history once: repeats are merged', 'The history twice', 'Only the transcript: it wins over the ID'],
  answer: 1,
  idea: 'History comes from exactly one place',
  because:
    'The server puts what it holds before your input. Each copy is billed, stored, and inherited by the next call.',
  variants: brokenAndMended('repeated-history.chain', 'ID and transcript', 'ID and new items'),
  habits: [
    'Give each chat one kind of state, so that two cannot be sent.',
    'With an ID, send only what is new.',
    'With a transcript, send no ID.',
  ],
  cases: {
    'repeated-history.chain':
      'The parent already brings every earlier turn. Resent as plain text, the copies pile up with each call; with their IDs, they may be rejected. Send only what is new.',
    'repeated-history.conversation':
      'A conversation keeps all that you send, so resent turns stay in it for good. Send only what is new, and delete the copies.',
    'repeated-history.within-input':
      'Two parts of a client both append the same output, so one input holds it twice. Append in one place.',
    'repeated-history.by-count':
      'A log with no bodies still shows it: on a chain, the count of input items should stay small, not grow with the history.',
    'repeated-history.upstream':
      'Your request is clean, yet it is billed for the history twice. A gateway is adding its own copy to the provider’s.',
    'repeated-history.unknown':
      'The provider met an item ID twice, though this request shows it once. The other copy is in stored history, or a gateway added it.',
    'mixed-state':
      '`previous_response_id` and `conversation` each name a whole history, so they exclude each other. Pick one for each chat.',
    'mixed-state.unknown':
      'You sent one source and the provider received two. Look for an SDK default or a gateway that adds the other.',
  },
};

export const parentIds: Lesson = {
  setup: 'A client takes the `x-request-id` header of its last answer, and sends that as the next parent.',
  shownCall: 3,
  question: 'What does the provider do with it?',
  choices: ['Rejects the request', 'Looks up the response to that request', 'Ignores it and starts a new thread'],
  answer: 0,
  idea: 'Only `response.id` is a parent',
  because:
    'Request, message and conversation IDs name other things. The parent must also be whole, finished and yours.',
  variants: brokenAndMended('broken-parent.wrong-kind', 'Request ID', 'Response ID'),
  habits: [
    'Take the ID from the body of the response.',
    'Move the cursor only once the response has completed.',
    'Store the ID whole, and use it with the same host and project.',
  ],
  cases: {
    'broken-parent.wrong-kind':
      'One call yields a request ID, a response ID and an ID for each item. Only the response’s own can be continued.',
    'broken-parent.malformed':
      'A response ID is over 50 characters, so a column made for a UUID cuts it. Spaces and placeholders such as “undefined” fail too.',
    'broken-parent.other-scope':
      'Do not count on a response outside the host and project that made it. After a failover, replay the history.',
    'broken-parent.unfinished':
      'A stream gives the ID in its first event, long before it can be continued. Wait for the final status.',
    'broken-parent.not-yet-visible':
      'The ID is refused, and works a moment later. It was right all along: pause briefly and try it again before you rebuild.',
    'broken-parent.unknown':
      '“Not found” reads the same for a deleted, unstored or foreign parent. Log where each ID came from, and keep a transcript to rebuild from.',
  },
};

export const instructions: Lesson = {
  setup: 'A chained bot sends its `instructions` on the first request only, since the server keeps the history.',
  shownCall: 1,
  question: 'Which instructions does the model get on the second turn?',
  choices: ['Those of the first request', 'None, and it answers anyway', 'None, so the request is rejected'],
  answer: 1,
  idea: '`instructions` is never inherited',
  because:
    'It belongs to one request, as `tools` does. See the prompt shrink after #0: the handbook is gone, with no error.',
  variants: brokenAndMended('lost-instructions', 'Sent once', 'Sent every time'),
  habits: [
    'Send `instructions` and `tools` on every request.',
    'Send a developer message once: it is history, and is inherited.',
    'From GPT-6.2 on, keep long text in that message, where it is cached.',
  ],
  cases: {
    'lost-instructions':
      'A chain or conversation carries items, and `instructions` is not an item. Leave it out, and the model works without it.',
    'stacked-instructions':
      'The opposite mistake. A developer message is an item, so each one that you resend joins those that the server holds. Send it once.',
    'uncached-instructions':
      'From GPT-6.2 on, `instructions` comes last in the prompt and is never cached. Move long text to a first developer message.',
  },
};

export const retention: Lesson = {
  setup: 'After a privacy review, a chained bot adds `store: false` to every request. Nothing else changes.',
  shownCall: 1,
  question: 'What happens on the second turn?',
  choices: ['It works: the ID is enough', 'It works, with no cache', 'The parent is not found'],
  answer: 2,
  idea: 'A chain needs something stored',
  because:
    'An unstored response still has an ID, with nothing behind it. If the server may keep nothing, the client must keep it all.',
  variants: brokenAndMended('broken-parent.not-stored', 'Chain, not stored', 'Manual replay'),
  habits: [
    'With `store: false`, replay the history and send no ID.',
    'Replay whole items, encrypted reasoning included.',
    'Turning `store` on is a retention decision, not a bug fix.',
  ],
  cases: {
    'broken-parent.not-stored':
      '`store: false` leaves nothing to continue over HTTP, and zero data retention forces it whatever you send. Use manual replay.',
    'broken-parent.expired':
      'Stored responses are kept for 30 days. For chats that sleep longer, use a conversation or your own transcript.',
    'broken-parent.other-connection':
      'On a WebSocket an unstored response can be continued, from that connection’s memory. A reconnect empties it, so resend everything.',
    'broken-parent.missing-item':
      'An `item_reference` points into storage. With `store: false` there is nothing there, so send the item itself.',
  },
};

export const markerTest: Lesson = {
  setup: 'A new gateway says that it is compatible. It accepts `previous_response_id` and answers 200.',
  shownCall: 1,
  question: 'Does that prove that it keeps state?',
  choices: ['No: it may have ignored the field', 'Yes: it would reject an ID that it cannot use'],
  answer: 0,
  idea: 'Ask for something only history can give',
  because:
    'Turn one plants a random marker. Turn two asks for it and sends only the ID. Check the answer and the input tokens.',
  variants: brokenAndMended('lost-context.parent-ignored', 'Through the gateway', 'Direct'),
  opensOnCall: true,
  habits: [
    'Make a new marker each time, so that it cannot be guessed.',
    'Keep it out of the second request.',
    'Test through the same gateway and key as production. `turnlens probe` runs it for you.',
  ],
  cases: {
    'lost-context.parent-ignored':
      'The call succeeds, but is billed for far less than its history. The endpoint dropped the ID. Replay the history yourself.',
    'broken-parent.unsupported':
      'Many compatible endpoints keep no state, and the honest ones refuse the ID. Manual replay works with them all.',
  },
};

const under = (strategy: Strategy): Variant => ({
  label: STRATEGY_NAMES[strategy],
  traffic: { bot: { strategy, turns: 3 } },
});

export const choosing: Lesson = {
  setup: 'You are starting a new bot, and are asked to pick the strategy with the smallest token bill.',
  shownCall: 1,
  question: 'Which do you pick?',
  choices: ['Previous response: it sends the least', 'Manual replay: it caches best', 'Any: the bill is the same'],
  answer: 2,
  idea: 'Choose by retention and reach, not by price',
  because: 'The model reads the same prompt under all three. Switch between them, and watch the bill stand still.',
  variants: [under('previous-response'), under('conversation'), under('manual')],
  opensOnCall: true,
  habits: [
    'Previous response: the least to build, for chats that end within 30 days.',
    'Conversation, shown here: one lasting ID for every device and worker.',
    'Manual replay: for zero data retention, or more than one endpoint.',
  ],
  cases: {},
};

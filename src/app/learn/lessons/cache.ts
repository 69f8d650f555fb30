// Lessons on what a prompt costs.
import { brokenAndMended, type Lesson } from './lesson.ts';

export const prefix: Lesson = {
  setup: 'On GPT-5.4, the first line of a long system prompt is the current time. All the rest stays the same.',
  shownCall: 1,
  question: 'How much of each prompt is read from the cache?',
  choices: ['Nothing is cached', 'Everything but that line', 'The history, but not the system prompt'],
  answer: 0,
  idea: 'The cache stops at the first difference',
  because:
    'It matches from the first token: tools, instructions, history. Here, what comes before the clock is too short to cache.',
  variants: brokenAndMended('prefix-break.volatile-text', 'With the clock', 'Without'),
  habits: [
    'Keep tools and instructions fixed, and in a fixed order.',
    'Put what changes at the end, as a new message.',
    'Leave it in the history. Only ever append.',
  ],
  cases: {
    'prefix-break.volatile-text':
      'A clock, UUID or git status in the system text makes each prompt new from that line on. Append it as a message instead.',
    'prefix-break.instructions-edited':
      'One edit to the system text costs the whole history behind it. Append a developer message that says what has changed.',
    'prefix-break.tools-reordered':
      'Tools open the prompt, so their order decides all the rest. A set or an MCP server may list them in any order: sort them.',
    'prefix-break.tools-changed':
      'Adding or removing a tool rewrites the start of the prompt. Keep the list whole, and narrow it with `allowed_tools`.',
    'prefix-break.key-order':
      'The model reads text, not JSON values. Parse and write again, and key order or spacing may change. Replay the string that you got.',
    'prefix-break.history-trimmed':
      'A sliding window gives the history a new start on every turn, so none of it is read. Trim rarely, in large steps.',
    'prefix-break.history-edited':
      'Shorten an old message or tool result, and all that follows it is new to the cache. The earlier the edit, the more it costs.',
    'prefix-break.setting-changed':
      'Effort, verbosity and the output schema can change hidden text at the top of the prompt, and each model has its own cache. Hold them steady.',
  },
};

export const breakpoints: Lesson = {
  setup: 'On GPT-5.6, three customers each ask one question. Every request opens with the same long developer message.',
  shownCall: 1,
  question: 'Does the second customer read that message from the cache?',
  choices: ['Yes: the prefix is the same', 'No: it pays for it again'],
  answer: 1,
  idea: 'Shared is not the same as cached',
  because:
    'GPT-5.6 and later, like Claude, read only up to where an earlier request wrote. By default that is after its own question.',
  variants: brokenAndMended('cache-miss.no-breakpoint', 'No breakpoint', 'Breakpoint after the shared part'),
  habits: [
    'Put a cache marker, a breakpoint, at the end of what requests share.',
    'Keep `prompt_cache_key` steady.',
    'On Claude the marker is `cache_control`, and nothing is cached without it.',
  ],
  cases: {
    'cache-miss.no-breakpoint':
      'A prefix can be read only if an earlier request wrote at its end. Put a marker on the last block that stays the same.',
    'cache-miss.bad-breakpoint':
      'A marker after changing text writes a prefix that never comes again. Move it up. A request gets four at most.',
    'cache-miss.key-changed':
      'A new `prompt_cache_key` counts as a miss, even with the same prefix. Use one key for a whole thread, never one per request.',
    'cache-miss.expired':
      'An unused prefix lasts minutes or hours, however long the history is stored. A longer lifetime pays only if such gaps are usual.',
    'cache-miss.unchecked':
      'Reads fell, but a log or transcript lacks the exact prompts, so a break cannot be told from chance. Record the real requests.',
    'cache-miss.unexplained':
      'OpenAI’s cache lives on single machines, and a request can land on another. Judge by the share over many calls, not by one miss.',
  },
};

export const contextWindow: Lesson = {
  setup: 'A chained bot is handed one long log after another. Each request holds only the newest.',
  shownCall: 3,
  question: 'Each log fits the context window. Can the chat go on for ever?',
  choices: ['Yes: the history is on the server', 'Yes: old turns are dropped by default', 'No: the window fills up'],
  answer: 2,
  idea: 'Stored history still fills the window',
  because:
    'The model reads the whole chain on every call. Once that is too long, each later request fails, unless you compact.',
  variants: brokenAndMended('context-pressure', 'Left to grow', 'Compacted'),
  habits: [
    'Set a threshold well below the window.',
    'When replaying, drop what comes before the newest compaction item.',
    'On a chain, prune nothing: the server does it.',
  ],
  cases: {
    'context-pressure':
      'Small requests can hide a huge prompt. Watch `input_tokens`, which counts inherited history too, and compact in good time.',
    'prefix-break.compaction':
      'Compaction swaps the history for one short item. That breaks the cache once, on purpose, and every later prompt is smaller.',
  },
};

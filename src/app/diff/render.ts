import { promptOf } from '../../analysis/prompt.ts';
import type { Analysis } from '../../analysis/types.ts';
import { settingsOf } from '../../cache/settings.ts';
import { shortHash } from '../../model/hash.ts';
import type { Block } from '../../model/item.ts';
import { parseJson } from '../../model/json.ts';
import { at } from '../../model/lists.ts';
import { plural } from '../../model/wording.ts';
import { describeOpaque, speakerOf } from '../context/entries.ts';
import { shortenDocument, shortenText } from '../editor/shorten.ts';

// A longer equal start is left out before the editor sees it, but for its last few items.
const LONGEST_EQUAL_START = 100_000;
const EQUAL_ITEMS_KEPT = 3;

function renderBlock(block: Block): string {
  const schema = block.kind === 'tool' ? parseJson(block.text) : undefined;
  const text = shortenText(schema === undefined ? block.text : JSON.stringify(schema, null, 2));
  // One reasoning item can come under several ciphertexts, which the model cannot tell apart.
  const isSealed = block.kind === 'reasoning' && block.id !== null;
  const opaque = isSealed ? `[${block.id}]` : block.opaque && `${describeOpaque(block)} ${shortHash(block.opaque)}`;
  const heading = ['──', speakerOf(block), block.name, block.callId].filter(Boolean).join(' ');
  return [heading, text, opaque].filter(Boolean).join('\n');
}

function renderSettings({ capture }: Analysis, index: number): string {
  const settings = settingsOf(at(capture.exchanges, index));
  return ['── Settings', ...settings.map(({ pointer, value }) => `${pointer.slice(1)}: ${shortenText(value)}`)].join(
    '\n',
  );
}

const blocksSeen = (analysis: Analysis, index: number): Block[] =>
  promptOf(analysis, index).flatMap(({ block, omitted }) => (omitted ? [] : block));

export interface PromptPair {
  readonly original: string;
  readonly modified: string;
  /** How the second prompt stands to the first. */
  readonly relation: 'equal' | 'extends' | 'differs';
}

/** Two prompts as the model reads them, with real line breaks. */
export function renderPair(analysis: Analysis, original: number, modified: number): PromptPair {
  const [before, after] = [blocksSeen(analysis, original), blocksSeen(analysis, modified)];
  let equal = 0;
  let equalLength = 0;
  for (; equal < before.length && before[equal]?.seen === after[equal]?.seen; equal++) {
    equalLength += Math.max(40, at(before, equal).text.length);
  }
  const skipped = equalLength > LONGEST_EQUAL_START ? Math.max(0, equal - EQUAL_ITEMS_KEPT) : 0;
  const render = (index: number, blocks: Block[]): string => {
    const omission = skipped > 0 ? [`── ${plural(skipped, 'equal item')} not shown`] : [];
    const parts = [renderSettings(analysis, index), ...omission, ...blocks.slice(skipped).map(renderBlock)];
    return shortenDocument(`${parts.join('\n\n')}\n`);
  };
  const keepsStart =
    equal === before.length && renderSettings(analysis, original) === renderSettings(analysis, modified);
  return {
    original: render(original, before),
    modified: render(modified, after),
    relation: keepsStart ? (equal === after.length ? 'equal' : 'extends') : 'differs',
  };
}

import { type Item, isProviderWritten } from '../model/item.ts';
import { asArray, asObject, type JsonObject, omit } from '../model/json.ts';
import { itemFor, type Turn } from './turn.ts';

// The other types need their ID.
const OPTIONAL_ID = /^(message|reasoning|function_call|custom_tool_call)$/;

export const isOutput = (item: Item): boolean => item.blocks.some(isProviderWritten);

export const isReference = (item: Item): boolean => item.blocks[0]?.kind === 'reference';

/** Reasoning that is only an ID, which means nothing unless the provider stored it. */
export function isBareReasoning({ value }: Item): boolean {
  const { type, encrypted_content, content } = asObject(value);
  return type === 'reasoning' && !encrypted_content && !asArray(content).length;
}

function withoutId(value: JsonObject): JsonObject {
  const bare = omit(value, 'id', 'status');
  if (typeof value.content === 'string') return omit(bare, 'type');
  const [part, ...more] = asArray(value.content).map(asObject);
  const isPlainText = part?.type === 'output_text' && !more.length && !asArray(part.annotations).length;
  return isPlainText ? { ...omit(bare, 'type'), content: part.text } : bare;
}

const respelled = { kept: new WeakMap<Item, Item>(), stripped: new WeakMap<Item, Item>() };

/** IDs switch on checks between the items of one response, so they are kept or stripped together. */
function respell(turn: Turn, run: readonly Item[]): Item[] {
  const carried = run.filter((item) => !isBareReasoning(item));
  if (carried.length < run.length) turn.losesReasoning = true;
  const hasOptionalId = ({ value }: Item): boolean => OPTIONAL_ID.test(`${asObject(value).type ?? 'message'}`);
  const isWhole = carried.length === run.length && run.every(({ value }) => asObject(value).id);
  const keepsIds = isWhole && !run.every(hasOptionalId);
  const known = keepsIds ? respelled.kept : respelled.stripped;
  return carried.map((item) => {
    let result = known.get(item);
    if (!result) {
      const value = omit(asObject(item.value), 'created_by', 'parsed', 'parsed_arguments');
      const kept = value.type === 'reasoning' ? omit(value, 'status') : value;
      result = itemFor(turn, 'history', keepsIds || !hasOptionalId(item) ? kept : withoutId(value));
      known.set(item, result);
    }
    return result;
  });
}

/** The items, with each run of output that `needsIt` picks spelled so that it works with nothing stored. */
export function replayable(turn: Turn, items: readonly Item[], needsIt: (run: Item[]) => boolean = () => true): Item[] {
  const result: Item[] = [];
  let run: Item[] = [];
  const endRun = (): void => {
    if (!run.length) return;
    for (const item of needsIt(run) ? respell(turn, run) : run) result.push(item);
    run = [];
  };
  for (const item of items) {
    if (item.api === 'responses' && isOutput(item)) {
      run.push(item);
      continue;
    }
    endRun();
    result.push(item);
  }
  endRun();
  return result;
}

/** Items of a conversation, less the IDs that it gave them, which would clash in another or mean nothing. */
export function fromServer(turn: Turn, items: readonly Item[]): Item[] {
  return replayable(turn, items).map((item) => {
    const value = asObject(item.value);
    const wasGivenAnId = value.id && !isOutput(item) && /^(message|function_call_output)$/.test(`${value.type}`);
    return wasGivenAnId ? itemFor(turn, 'history', withoutId(value)) : item;
  });
}

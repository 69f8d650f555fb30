import type { Item, Slot } from '../model/item.ts';
import { asObject, asString, isObject, type Json, omit, sortKeys } from '../model/json.ts';
import type { BlockDraft, Pool } from '../model/pool.ts';
import type { Api } from '../model/record.ts';
import { describeChatMessage } from './chat-items.ts';
import { contentBlocks, markerOf } from './content.ts';
import { describeAnthropicMessage } from './messages-items.ts';
import { describeResponsesItem } from './responses-items.ts';

type Describe = (value: Json) => BlockDraft[];

const DESCRIBE_HISTORY: Record<Api, Describe> = {
  responses: describeResponsesItem,
  chat: describeChatMessage,
  messages: describeAnthropicMessage,
};

function describeSystem(value: Json): BlockDraft[] {
  return contentBlocks(value, 'system').map((block) => ({
    ...block,
    path: block.path?.slice('/content'.length),
    type: block.text?.startsWith('x-anthropic-billing-header') ? 'billing-header' : block.type,
  }));
}

/** The order of a tool's own fields is lost on the way to the model; the order inside its schema is not. */
function describeTool(value: Json): BlockDraft[] {
  const tool = asObject(value);
  const wrapper = isObject(tool.function) ? 'function' : isObject(tool.custom) ? 'custom' : '';
  const flat = { ...omit(tool, wrapper), ...asObject(tool[wrapper]) };
  const type = asString(tool.type) ?? 'function';
  const name = asString(flat.name) ?? asString(flat.server_label) ?? type;
  const visible = omit(flat, 'cache_control', 'authorization', 'headers');
  const text = JSON.stringify(sortKeys(visible));
  return [{ kind: 'tool', role: 'system', type, name, text, marker: markerOf(tool), deferred: !!flat.defer_loading }];
}

export function internItem(pool: Pool, api: Api, slot: Slot, value: Json): Item {
  const describe = slot === 'history' ? DESCRIBE_HISTORY[api] : slot === 'tool' ? describeTool : describeSystem;
  return pool.intern(api, slot, value, describe);
}

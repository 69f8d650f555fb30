// A request body with one line to an item, so that a change of strategy can be taken in at a glance.
import { shortHash } from '../../model/hash.ts';
import { asObject, isObject, type Json, type JsonObject } from '../../model/json.ts';
import { formatCount } from '../../model/wording.ts';
import { shortenDocument } from '../editor/shorten.ts';

const LONGEST_TEXT = 72;
const LONGEST_ID = 80;
const LISTS = /^(input|messages|tools|system|items)$/;

/** The hash of what is left out lets the diff show that it differs. */
const elided = (text: string, kept: number): string =>
  `${text.slice(0, kept).replace(/[\ud800-\udbff]$/, '')}… ${formatCount(text.length - kept)} more, ${shortHash(text).slice(0, 4)}`;

function inline(value: Json | undefined, key = ''): string {
  if (typeof value === 'string') {
    const longest = /id$|^conversation$/.test(key) ? LONGEST_ID : LONGEST_TEXT;
    return JSON.stringify(
      value.length > longest + 16 ? elided(value, key === 'encrypted_content' ? 10 : longest) : value,
    );
  }
  if (Array.isArray(value)) return `[${value.map((element) => inline(element)).join(', ')}]`;
  if (!isObject(value)) return JSON.stringify(value ?? null);
  if (/^(parameters|input_schema|schema)$/.test(key)) return `{… ${shortHash(JSON.stringify(value)).slice(0, 4)}}`;
  return `{${Object.entries(value)
    .map(([name, inner]) => `${JSON.stringify(name)}: ${inline(inner, name)}`)
    .join(', ')}}`;
}

function lineOfTool(value: Json): string {
  const tool = asObject(value);
  const name = tool.name ?? asObject(tool.function).name;
  if (name === undefined) return inline(tool);
  const { cache_control, ...definition } = tool;
  const marker = cache_control ? `, "cache_control": ${inline(cache_control)}` : '';
  return `{"name": ${inline(name)}, … ${shortHash(JSON.stringify(definition)).slice(0, 4)}${marker}}`;
}

/** Names an item's kind, and nothing of its content. */
function kindOf(value: Json): string {
  const { role, type } = asObject(value);
  return `‹${typeof role === 'string' ? `${role} message` : typeof type === 'string' ? type : 'item'}›`;
}

export function abridge(body: JsonObject, structureOnly: boolean): string {
  const lines = Object.entries(body).map(([field, value]) => {
    const name = `  ${JSON.stringify(field)}: `;
    if (!LISTS.test(field) || !Array.isArray(value) || !value.length) {
      return name + (structureOnly && /^(input|instructions|system)$/.test(field) ? '‹text›' : inline(value, field));
    }
    const lineOf = structureOnly ? kindOf : field === 'tools' ? lineOfTool : (item: Json) => inline(item);
    return `${name}[\n${value.map((item) => `    ${lineOf(item)},\n`).join('')}  ]`;
  });
  return shortenDocument(`{\n${lines.map((line) => `${line},\n`).join('')}}`);
}

import type { LineReader } from '../format.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminals colour text with the escape character
const COLOUR = /\u001b\[[\d;]*m/g;
const PREFIXED_LINE =
  /^(?:[\w.-]+ +\| +)?\W{0,2}(?:\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d|[A-Z][a-z]{2} +\d+ \d\d:|(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|debug|info)\b|[\w.@]+=\S* [\w.@]+=)/gm;

/** Whether a text has lines that a logger wrote: behind a time or a level, or as `key=value` pairs. */
export const hasLoggerLines = (head: string): boolean => head.replace(COLOUR, '').search(PREFIXED_LINE) >= 0;

/** Gives a logger's messages one at a time, with JSON that was printed over several lines put together. */
export function messageReader(onMessage: (text: string, where: string) => void, onEnd: () => void): LineReader {
  let block: string[] = [];
  let first = 0;
  const flush = (): void => {
    if (block.length) onMessage(block.join('\n'), `line ${first}`);
    block = [];
  };
  return {
    line(coloured, number) {
      const text = coloured.replace(COLOUR, '');
      if (!/^([\s}\])]|$)/.test(text)) flush();
      if (!block.length) first = number;
      block.push(text);
      if (!/[{[(]$/.test(block[0]?.trimEnd() ?? '') || (block.length > 1 && /^[}\])]/.test(text))) flush();
    },
    end() {
      flush();
      onEnd();
    },
  };
}

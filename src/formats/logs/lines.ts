import type { LineReader } from '../format.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminals colour text with the escape character
const COLOUR = /\u001b\[[\d;]*m/g;
const PREFIX =
  /^(?:[\w.-]+ +\| +)?\W{0,2}(?:\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d|[A-Z][a-z]{2} +\d+ \d\d:|(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|debug|info)\b|[a-z@][\w.]*=\S* [\w.@]+=)/;

/** The lines that a logger wrote: behind a time or a level, or as `key=value` pairs. */
export function loggerLines(head: string): string[] {
  const lines = head.replace(COLOUR, '').split('\n');
  return lines.filter((line) => !/^(\s|\{|")/.test(line) && PREFIX.test(line));
}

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

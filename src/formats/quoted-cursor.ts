import { BACKSLASH, END, JsonCursor, NEWLINE, QUOTE, type Scan, SPACE } from './json-cursor.ts';

const ESCAPED_SPACE = new Set([...'nrt'].map((letter) => letter.charCodeAt(0)));

/** Walks JSON that is written inside a JSON string, as a HAR writes bodies, without unescaping it. */
export class QuotedCursor extends JsonCursor {
  /** Gives a quote both for an escaped one and for the one that closes the outer string. */
  override peek(): number {
    for (; this.at < this.bytes.length; this.at++) {
      const byte = this.bytes[this.at] as number;
      if (byte === SPACE) continue;
      if (byte !== BACKSLASH) return byte;
      const escaped = this.bytes[this.at + 1] ?? END;
      if (!ESCAPED_SPACE.has(escaped)) return escaped === QUOTE || escaped === END ? escaped : byte;
      this.at++;
    }
    return END;
  }

  override passString(): Scan {
    const { bytes } = this;
    if (bytes[this.at] !== BACKSLASH) return 'broken';
    for (let at = this.at + 2; at < bytes.length; at++) {
      const byte = bytes[at] as number;
      if (byte === BACKSLASH) {
        const escaped = bytes[++at];
        if (escaped === QUOTE) {
          this.at = at + 1;
          return 'whole';
        }
        // The inner string's own escape, followed by a character that is escaped in turn.
        if (escaped === BACKSLASH && bytes[at + 1] === BACKSLASH) at += 2;
      } else if (byte === QUOTE || byte === NEWLINE) return 'broken';
    }
    return 'short';
  }
}

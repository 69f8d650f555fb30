import type { Outlook } from '../cache/types.ts';
import type { Held } from '../chain/held.ts';
import type { Link } from '../chain/types.ts';
import type { Exchange } from '../model/exchange.ts';
import type { Finding, FindingValues, RuleName, Severity } from '../model/finding.ts';
import type { Item } from '../model/item.ts';

/** One exchange, with what is known about it. */
export interface Turn {
  readonly index: number;
  readonly exchange: Exchange;
  readonly link: Link;
  readonly outlook: Outlook;
}

export interface Evidence {
  readonly turns: readonly Turn[];
  readonly tokensOf: (item: Item) => number;
}

export interface Scene extends Turn {
  readonly parent: Turn | undefined;
  readonly held: Held;
}

/** A finding before it is priced. */
export interface Observation {
  readonly cause: string | null;
  readonly severity: Severity;
  readonly pointer?: string | null;
  readonly values?: FindingValues;
  /** Input that need not have been billed at all. */
  readonly extraTokens?: number;
  /** The part of those that this request added, as against those that it inherited. */
  readonly newestTokens?: number;
  /** Input that could have been read from the cache. */
  readonly unreadTokens?: number;
  readonly related?: Finding['related'];
}

export interface Wording {
  readonly title: string;
  readonly message: (values: FindingValues) => string;
  readonly why: string;
  readonly fix: string;
}

export interface Rule {
  readonly name: RuleName;
  /** One sentence, for the manual and for the list of what was checked. */
  readonly summary: string;
  /** By cause; the empty name is for findings with none. */
  readonly wordings: Readonly<Record<string, Wording>>;
  /** Prepares what the rule needs to know about the whole capture. Scenes then come in no fixed order. */
  readonly checker: (evidence: Evidence) => (scene: Scene) => Observation | readonly Observation[] | null;
}

import type { Exchange } from './exchange.ts';
import type { Item } from './item.ts';
import type { Pool } from './pool.ts';
import type { Skipped } from './record.ts';

/** A call to the Conversations API that changed, or showed, what a conversation holds. */
export interface ConversationEdit {
  readonly conversationId: string;
  readonly action: 'create' | 'add' | 'remove' | 'list';
  /** Oldest first. For `list`, the whole conversation. */
  readonly items: readonly Item[];
  /** For `remove`. */
  readonly itemId: string | null;
  /** Index into the capture's sources. */
  readonly source?: number;
  /** How many exchanges started before it. */
  readonly afterExchanges: number;
}

/** One file or paste of a capture. */
export interface CaptureSource {
  readonly name: string;
  /** The format's name for people: "HAR", "Codex rollout". */
  readonly format: string;
}

/** What was loaded. It is never changed: adding records makes a new capture over the same pool. */
export interface Capture {
  readonly pool: Pool;
  /** By start time, then by position in the source. An exchange is named by its index here. */
  readonly exchanges: readonly Exchange[];
  readonly conversationEdits: readonly ConversationEdit[];
  readonly sources: readonly CaptureSource[];
  readonly skipped: readonly Skipped[];
  /** Its text is stand-ins, so its analysis came ready-made: it cannot be analysed again or added to. */
  readonly redacted?: boolean;
}

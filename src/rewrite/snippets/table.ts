import type { Exchange } from '../../model/exchange.ts';
import type { Correction } from '../types.ts';
import { curlOf } from './curl.ts';
import { safeJson } from './literal.ts';
import { pythonOf } from './python.ts';
import { type Target, targetOf } from './target.ts';
import { typescriptOf } from './typescript.ts';

export type Form = 'json' | 'curl' | 'typescript' | 'python';

const WRITERS: Record<Form, (correction: Correction, target: Target) => string> = {
  json: ({ step }) => safeJson(step.body, 2),
  curl: curlOf,
  typescript: typescriptOf,
  python: pythonOf,
};

/** A corrected exchange, ready to send. JSON is its body alone; the others also make its set-up calls. */
export const snippetOf = (form: Form, correction: Correction, exchange: Exchange): string =>
  WRITERS[form](correction, targetOf(exchange));

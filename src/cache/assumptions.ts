import { type Exchange, hasPrompt } from '../model/exchange.ts';
import type { Prompt } from './prompt.ts';

const FIRST_PARTY = /(^|\.)(openai\.com|chatgpt\.com|openai\.azure\.com|anthropic\.com)$/;

export const isMakersHost = ({ scope }: Exchange): boolean => FIRST_PARTY.test(scope.host ?? '');

export function assumptionsFor({ family, exchange, link }: Prompt): string[] {
  const { scope, fidelity, request, simulated } = exchange;
  const isOtherHost = scope.host !== null && !simulated && !isMakersHost(exchange);
  const isStateful = !!(request?.parentId || request?.conversationId);
  return [
    family.assumption,
    isOtherHost && 'This host is not the model’s maker. It is assumed to pass prompts on unchanged, to one cache.',
    fidelity === 'transcript' && 'The request was rebuilt from a transcript, so its prefix cannot be checked.',
    !hasPrompt(exchange) && 'No prompt was captured, so its size and prefix cannot be checked.',
    fidelity === 'wire' && isStateful && !link.complete && 'Part of the context lies outside the capture.',
  ].filter((assumption) => typeof assumption === 'string');
}

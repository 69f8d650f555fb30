import type { ReactNode } from 'react';
import type { CacheDiagnostics } from '../../model/exchange.ts';
import { plural } from '../../model/wording.ts';

export function ProviderDiagnosis({ verdict, reason, missedTokens }: CacheDiagnostics): ReactNode {
  return (
    <span>
      The provider’s own diagnosis: <code>{verdict}</code>
      {reason && <code> ({reason})</code>}
      {missedTokens !== null && `, ${plural(missedTokens, 'token')} missed`}.
    </span>
  );
}

import './ui/tokens.css';
import './ui/base.css';
import './ui/controls.css';
import './ui/status.css';
import './ui/overlays.css';
import './ui/content.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { queryClient } from './engine/use-engine.ts';
import { resumeKept } from './keep/keeping.ts';
import { startLive } from './live/start.ts';
import { openEmbedded } from './share/embedded.ts';
import { App } from './shell/app.tsx';
import { followAddress } from './state/address.ts';
import { TooltipProvider } from './ui/tooltip.tsx';

followAddress();
void resumeKept().then((resumed) => {
  if (import.meta.env.MODE !== 'single') return startLive({ opens: !resumed });
  if (!resumed) return openEmbedded();
});

createRoot(document.getElementById('root') ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <TooltipProvider>
        <App />
      </TooltipProvider>
    </QueryClientProvider>
  </StrictMode>,
);

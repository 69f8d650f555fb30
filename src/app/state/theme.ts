import { useSyncExternalStore } from 'react';
import { useSettings } from './settings.ts';

const prefersDark = matchMedia('(prefers-color-scheme: dark)');

function watchSystem(onChange: () => void): () => void {
  prefersDark.addEventListener('change', onChange);
  return () => prefersDark.removeEventListener('change', onChange);
}

export function useTheme(): 'light' | 'dark' {
  const systemIsDark = useSyncExternalStore(watchSystem, () => prefersDark.matches);
  return useSettings((settings) => settings.theme) ?? (systemIsDark ? 'dark' : 'light');
}

import { defineConfig } from '@playwright/test';
import { findChromium } from './e2e/find-chromium.mjs';

const port = Number(process.env.TURNLENS_TEST_PORT ?? 4310);

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  timeout: 90_000,
  expect: { timeout: 20_000 },
  workers: 2,
  reporter: 'list',
  use: {
    baseURL: `http://127.0.0.1:${port}/`,
    viewport: { width: 1280, height: 720 },
    launchOptions: { executablePath: findChromium() },
    permissions: ['clipboard-read', 'clipboard-write'],
  },
  webServer: { command: `node dist/lib/cli/main.js --port ${port} --no-open`, port },
});

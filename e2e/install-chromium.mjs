import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { findChromium } from './find-chromium.mjs';

const succeeds = (command) => spawnSync(command, { shell: true, stdio: 'inherit' }).status === 0;

function installFromDebian() {
  if (process.getuid?.() !== 0 || !existsSync('/etc/debian_version')) return false;
  return succeeds('apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y chromium');
}

const present = findChromium() || existsSync(chromium.executablePath());
if (!present && !installFromDebian() && !succeeds('npx playwright install chromium')) {
  console.error('No Chromium could be installed. Install one and put it on PATH, or set CHROMIUM_PATH.');
  process.exit(1);
}

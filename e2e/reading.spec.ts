import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { gzipSync, zipSync } from 'fflate';

const har = readFileSync('src/formats/fixtures/three-apis.har');
const file = (name, bytes) => ({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(bytes) });

test('a zip and a cut gzip of the same traffic open as one capture, and the cut is reported', async ({ page }) => {
  await page.goto('/');
  const files = [file('one', zipSync({ 'traffic.har': har })), file('two', gzipSync(har.subarray(0, -200)))];
  await page.getByLabel('Open capture').first().setInputFiles(files);
  await expect(page.getByText('5 calls', { exact: true })).toBeVisible();
  await page.getByRole('button', { name: '1 skipped' }).first().click();
  await expect(page.getByText('two, entry 6')).toBeVisible();
});

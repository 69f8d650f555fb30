import { tell } from '../terminal.ts';

/** A machine with no browser is no failure: the address has been printed. */
export async function openInBrowser(address: string): Promise<void> {
  const giveUp = (): void => tell('No browser could be started. Open the address above yourself.');
  const { default: open } = await import('open');
  await open(address).then((browser) => browser.on('error', giveUp), giveUp);
}

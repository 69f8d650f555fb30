import type { Command } from 'commander';

export function registerExport(program: Command): void {
  program.command('export').description('write a saved capture or a report').argument('<files...>');
}

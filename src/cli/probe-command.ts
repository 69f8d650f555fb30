import { type Command, Option } from 'commander';
import { scrubUrl } from '../model/credentials.ts';
import { STRATEGIES, type Strategy } from '../model/exchange.ts';
import { plural } from '../model/wording.ts';
import { EXIT, UsageError } from './failure.ts';
import { examples, httpUrl, wholeNumber } from './options.ts';
import { probeTable } from './probe-table.ts';
import { RecordingFile } from './recorder/recording-file.ts';
import { print, printable, printJson, tell } from './terminal.ts';

const USUAL_KEY_VARIABLE = 'OPENAI_API_KEY';

interface ProbeCommandOptions {
  baseUrl: URL;
  model: string;
  strategy?: Strategy;
  keyEnv?: string;
  header?: string[];
  timeout: number;
  out?: string;
  json?: boolean;
}

function headersOf(key: string | undefined, lines: readonly string[]): Record<string, string> {
  try {
    const headers = new Headers(key ? { authorization: `Bearer ${key}` } : {});
    for (const line of lines) {
      const [, name = '', value = ''] = /^([^:]*):(.*)$/s.exec(line) ?? [];
      headers.set(name, value);
    }
    return Object.fromEntries(headers);
  } catch {
    // The error would quote the header.
    throw new UsageError('Give each --header as "Name: value". It and the key must be one line of plain text.');
  }
}

async function runProbe(options: ProbeCommandOptions): Promise<void> {
  const { BILLED_CALLS_PER_STRATEGY, probe } = await import('../record/probe/probe.ts');
  const { baseUrl, model, keyEnv = USUAL_KEY_VARIABLE } = options;
  const key = process.env[keyEnv]?.trim();
  if (options.keyEnv && !key) throw new UsageError('The variable that --key-env names is not set.');
  const headers = headersOf(key, options.header ?? []);
  const file = options.out ? await RecordingFile.open(options.out) : null;
  const strategies = options.strategy ? [options.strategy] : STRATEGIES;

  const calls = plural(strategies.length * BILLED_CALLS_PER_STRATEGY, 'billed call');
  const announce = options.json ? tell : print;
  announce(
    printable(`Making up to ${calls} to ${model} at ${scrubUrl(baseUrl.href)}, of about 400 input tokens each.`),
  );
  announce(key ? `The key is taken from ${keyEnv}.\n` : `${keyEnv} is not set, so no key is taken from it.\n`);

  const stop = new AbortController();
  const interrupt = (): void => {
    tell('Stopping, and deleting what was stored. Ctrl-C again quits at once.');
    stop.abort();
  };
  process.once('SIGINT', interrupt);
  const timeoutMs = options.timeout * 1000;
  const { calls: made, ...result } = await probe({
    baseUrl,
    headers,
    timeoutMs,
    model,
    strategies,
    signal: stop.signal,
  });
  process.off('SIGINT', interrupt);

  if (options.json) await printJson({ version: 1, ...result });
  else print(probeTable(strategies, result));
  if (file) {
    for (const call of made) file.append(call);
    announce(printable(`Saved ${plural(made.length, 'call')} in ${file.path}.`));
  }
  const faults = result.verdicts.flatMap(({ fault }) => fault ?? []);
  const isShut = made.every(({ response }) => !response || response.status === 401);
  process.exitCode = stop.signal.aborted ? EXIT.interrupted : isShut ? EXIT.unusable : faults.length && EXIT.findings;
}

export function registerProbe(program: Command): void {
  program
    .command('probe')
    .description('test which strategies keep state through a Responses endpoint')
    .requiredOption('--base-url <url>', 'the endpoint, as you would give it to the SDK', httpUrl)
    .requiredOption('--model <name>', 'the model to call; a cheap one will do')
    .addOption(new Option('--strategy <name>', 'test this one only').choices(STRATEGIES))
    .option('--key-env <variable>', `the variable that holds the key (default: ${USUAL_KEY_VARIABLE})`)
    .option('--header <header...>', 'more headers, each as "Name: value"')
    .option('--timeout <seconds>', 'how long to wait for one call', wholeNumber, 120)
    .option('--out <file>', 'save the calls as a capture')
    .option('--json', 'print the verdicts as JSON')
    .addHelpText(
      'after',
      examples(
        'turnlens probe --base-url https://api.openai.com/v1 --model gpt-5.4-mini',
        'turnlens probe --base-url http://localhost:4000/v1 --model chat --key-env GATEWAY_KEY --out probe.jsonl',
      ),
    )
    .action(runProbe);
}

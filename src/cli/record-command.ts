import type { Command } from 'commander';
import { scrubUrl } from '../model/credentials.ts';
import { formatDuration } from '../model/wording.ts';
import { type RecordedCall, recordCall, type WireCall } from '../record/recording.ts';
import { reasonOf, UsageError } from './failure.ts';
import { examples, httpUrl, portOption } from './options.ts';
import { RecordingFile } from './recorder/recording-file.ts';
import { APP_PORT, createAppServer } from './server/app-server.ts';
import { openInBrowser } from './server/browser.ts';
import { Feed } from './server/feed.ts';
import { isLoopback, listen } from './server/listen.ts';
import { colors, print, printable, tell } from './terminal.ts';

const RECORDER_PORT = 4748;

interface RecordOptions {
  upstream: URL;
  out?: string;
  port?: number;
  appPort?: number;
  open: boolean;
}

const datedName = (): string => `turnlens-${new Date().toISOString().slice(0, 19).replace(/[:T]/g, '-')}.jsonl`;

function describeCall({ request, response, time, error }: RecordedCall): string {
  const status =
    response && response.status < 400 ? colors.green(response.status) : colors.red(response?.status ?? '---');
  const call = printable(`${request.method} ${new URL(request.url).pathname}`);
  return `${status} ${call} ${colors.dim(formatDuration(time))}${error ? `  ${printable(error)}` : ''}`;
}

async function record({ upstream, out = datedName(), port, appPort, open }: RecordOptions): Promise<void> {
  const { basePathOf, createRecordingProxy } = await import('./recorder/proxy.ts');
  const file = await RecordingFile.open(out);
  const recorder = { baseUrl: '', upstream: scrubUrl(upstream.href), problem: null as string | null };
  const feed = new Feed([file], () => recorder);

  function save(wire: WireCall): void {
    try {
      const call = recordCall(wire);
      file.append(call);
      recorder.problem = null;
      print(describeCall(call));
    } catch (error) {
      recorder.problem = `A call was passed on but not saved to ${file.name}: ${reasonOf(error)}.`;
      tell(printable(recorder.problem));
    }
    feed.announce();
  }

  const app = createAppServer(feed);
  // A recorder that took its upstream's port would call itself without end.
  const taken = isLoopback(upstream.host) ? Number(upstream.port) : null;
  if (port === taken) throw new UsageError('The upstream is the recorder’s own address. Choose another --port.');
  const usual = taken === RECORDER_PORT ? 0 : RECORDER_PORT;
  const proxyOrigin = await listen(createRecordingProxy(upstream, save), { named: port, usual, flag: '--port' });
  recorder.baseUrl = proxyOrigin + basePathOf(upstream);
  const appOrigin = await listen(app, { named: appPort, usual: APP_PORT, flag: '--app-port' });

  print(
    [
      `Set your SDK's base URL to  ${colors.cyan(recorder.baseUrl)}`,
      `Watch the calls at          ${colors.cyan(`${appOrigin}/`)}`,
      `They are passed on to       ${printable(recorder.upstream)}`,
      `and saved in                ${printable(out)}`,
      colors.dim('Prompts are saved; credentials are not. Ctrl-C stops it.'),
    ].join('\n'),
  );
  if (open) await openInBrowser(`${appOrigin}/`);
}

export function registerRecord(program: Command): void {
  program
    .command('record')
    .description('record an app through a proxy on loopback, and watch it live')
    .requiredOption('--upstream <url>', 'the base URL that your app uses now; calls go there and nowhere else', httpUrl)
    .option('--out <file>', 'the JSONL file to append to (default: a dated file in this folder)')
    .addOption(portOption('--port', 'the port of the proxy', RECORDER_PORT))
    .addOption(portOption('--app-port', 'the port of the app', APP_PORT))
    .option('--no-open', 'do not start a browser')
    .addHelpText(
      'after',
      examples(
        'turnlens record --upstream https://api.openai.com/v1 --out calls.jsonl',
        `OPENAI_BASE_URL=http://127.0.0.1:${RECORDER_PORT}/v1 node app.js`,
        '',
        'turnlens record --upstream https://api.anthropic.com',
        `ANTHROPIC_BASE_URL=http://127.0.0.1:${RECORDER_PORT} python app.py`,
      ),
    )
    .action(record);
}

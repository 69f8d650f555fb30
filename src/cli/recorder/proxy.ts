import http, { type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import https from 'node:https';
import { createProxyServer } from 'http-proxy-3';
import { isModelTraffic, type WireCall } from '../../record/recording.ts';
import { reasonOf } from '../failure.ts';
import { sendApiError } from '../server/api-error.ts';
import { isAddressedToLoopback, ONLY_LOOPBACK } from '../server/listen.ts';
import { Tap } from './tap.ts';

const NO_WEBSOCKET = 'The Turnlens recorder does not carry WebSocket connections. Use HTTP while you record.';
const NOT_A_PROXY = 'Use the recorder as a base URL, not as an HTTP proxy.';
// Java's client offers HTTP/2 in these on plain requests. The offer is to the recorder, not to the upstream.
const OFFER_HEADERS = ['connection', 'upgrade', 'http2-settings'];

export const basePathOf = (upstream: URL): string => upstream.pathname.replace(/\/+$/, '');

/** The upstream's own path leads, whether or not the client's base URL repeats it. */
function targetOf(upstream: URL, requested: string): URL {
  const base = basePathOf(upstream);
  const target = new URL(upstream.origin + (requested.startsWith(`${base}/`) ? '' : base) + requested);
  const missing = new URLSearchParams([...upstream.searchParams].filter(([name]) => !target.searchParams.has(name)));
  if (missing.size) target.search += `${target.search ? '&' : ''}${missing}`;
  return target;
}

/** Passes everything to the one upstream, and reports each model call as it ends. `onCall` must not throw. */
export function createRecordingProxy(upstream: URL, onCall: (call: WireCall) => void): Server {
  const agent = (upstream.protocol === 'https:' ? https : http).globalAgent;
  const proxy = createProxyServer({ target: upstream.origin, changeOrigin: true, preserveHeaderKeyCase: true, agent });
  const taps = new WeakMap<IncomingMessage, Tap>();

  proxy.on('proxyRes', (answer, request, response) => {
    taps.get(request)?.watch(answer);
    // The headers are copied after this event. They must not wait for a slow stream's first bytes.
    queueMicrotask(() => response.headersSent || response.flushHeaders());
    answer.on('error', () => {
      taps.get(request)?.end('The upstream broke off its answer.');
      // What did arrive is delivered, and then the client sees the same break.
      response.socket?.destroySoon();
    });
  });

  function forward(request: IncomingMessage, response: ServerResponse): void {
    const target = targetOf(upstream, request.url ?? '/');
    if (request.headers.upgrade) for (const name of OFFER_HEADERS) delete request.headers[name];
    request.url = target.pathname + target.search;
    if (isModelTraffic(request.method ?? '', target.href)) taps.set(request, new Tap(request, target.href, onCall));
    response.on('close', () => taps.get(request)?.end('The client closed the connection.'));
    proxy.web(request, response, {}, (error) => {
      if (response.headersSent) return;
      const problem = `The Turnlens recorder got no answer from ${upstream.origin}: ${reasonOf(error)}.`;
      const fail = (): void => {
        taps.get(request)?.end(problem);
        if (!response.headersSent) sendApiError(response, 502, 'turnlens_upstream_unreachable', problem);
      };
      // The rest of the request is still wanted for the recording.
      if (request.readableEnded) fail();
      else request.unpipe().once('end', fail).resume();
    });
  }

  return http.createServer((request, response) => {
    const wantsSocket = /websocket/i.test(request.headers.upgrade ?? '');
    if (!isAddressedToLoopback(request)) sendApiError(response, 403, 'turnlens_foreign_host', ONLY_LOOPBACK);
    else if (!request.url?.startsWith('/')) sendApiError(response, 400, 'turnlens_not_a_proxy', NOT_A_PROXY);
    else if (wantsSocket) sendApiError(response, 501, 'turnlens_no_websocket', NO_WEBSOCKET);
    else forward(request, response);
  });
}

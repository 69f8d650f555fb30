import { BodyCopy, CUT_NOTE } from './body-copy.ts';
import { isModelTraffic, type WireCall } from './recording.ts';

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

export function describeFailure(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // Node's fetch says only "fetch failed", and keeps the reason in the cause.
  return error.cause instanceof Error && error.cause.message ? error.cause.message : error.message;
}

function readBody(input: string | URL | Request, init?: RequestInit): string | Promise<string> {
  const body = init?.body ?? null;
  if (typeof body === 'string') return body;
  if (body === null) return input instanceof Request ? input.clone().text() : '';
  // A stream can be read only once, and that reading belongs to the call.
  const isRereadable = body instanceof Blob || body instanceof ArrayBuffer || ArrayBuffer.isView(body);
  return isRereadable ? new Response(body).text() : '';
}

/** What these arguments of `fetch` will send, or null if it is no model traffic. They are left as they were. */
export async function readOutgoing(
  input: string | URL | Request,
  init?: RequestInit,
): Promise<WireCall['request'] | null> {
  const base = input instanceof Request ? input : null;
  const url = base?.url ?? String(input);
  const method = (init?.method ?? base?.method ?? 'GET').toUpperCase();
  if (!isModelTraffic(method, url)) return null;
  try {
    const headers = Object.fromEntries(new Headers(init?.headers ?? base?.headers));
    return { method, url, headers, text: await readBody(input, init) };
  } catch {
    // `fetch` will object to the same arguments, in its own words.
    return null;
  }
}

/**
 * The same response, whose body is copied as its reader takes it. `clone` would not do: its second branch
 * reads ahead without limit, and keeps the connection open when the reader cancels.
 * `onEnd` runs once, before the reader learns of the end.
 */
function watchResponse(response: Response, onEnd: (text: string, error?: string) => void): Response {
  if (!(response.body instanceof ReadableStream) || response.status > 599) {
    onEnd('');
    return response;
  }
  const reader = response.body.getReader();
  const copy = new BodyCopy();
  let hasEnded = false;

  function end(error?: string): void {
    if (hasEnded) return;
    hasEnded = true;
    onEnd(new TextDecoder().decode(copy.bytes()), copy.isCut ? CUT_NOTE : error);
  }

  reader.closed.catch((error) => end(`The answer broke off: ${describeFailure(error)}`));
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await reader.read();
      if (done) {
        // A cancelled stream is closed already.
        if (hasEnded) return;
        end();
        controller.close();
      } else {
        copy.add(value);
        controller.enqueue(value);
      }
    },
    cancel(reason) {
      end('The client stopped reading.');
      return reader.cancel(reason);
    },
  });
  const { url, redirected, type } = response;
  return Object.defineProperties(new Response(body, response), {
    url: { value: url },
    redirected: { value: redirected },
    type: { value: type },
  });
}

/** Makes a call, and reports it once, however it ends. `onEnd` must not throw. */
export async function watchCall(
  request: WireCall['request'],
  send: () => Promise<Response>,
  onEnd: (call: WireCall) => void,
): Promise<Response> {
  const startedAt = Date.now();
  const end = (response: WireCall['response'], error?: string): void =>
    onEnd({ startedAt, endedAt: Date.now(), request, response, error });
  const response = await send().catch((error) => {
    end(null, `No answer came: ${describeFailure(error)}`);
    throw error;
  });
  const head = { status: response.status, headers: Object.fromEntries(response.headers) };
  return watchResponse(response, (text, error) => end({ ...head, text }, error));
}

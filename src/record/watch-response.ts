import { BodyCopy, CUT_NOTE } from './body-copy.ts';

export function describeFailure(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // Node's fetch says only "fetch failed", and keeps the reason in the cause.
  return error.cause instanceof Error && error.cause.message ? error.cause.message : error.message;
}

/**
 * The same response, whose body is copied as its reader takes it. `clone` would not do: its second branch
 * reads ahead without limit, and keeps the connection open when the reader cancels.
 * `onEnd` runs once, before the reader learns of the end.
 */
export function watchResponse(response: Response, onEnd: (text: string, error?: string) => void): Response {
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

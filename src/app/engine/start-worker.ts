import workerUrl from './worker.ts?worker&url';

/** A page's content policy binds a worker only if it starts from a blob. */
export function startWorker(): Worker {
  const source = `import ${JSON.stringify(new URL(workerUrl, document.baseURI).href)};`;
  return new Worker(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })), { type: 'module' });
}

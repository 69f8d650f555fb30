/** What a plain viewer does: parses the whole text, and each request body in it. Gives the number of calls. */
export function parseWhole(text, isJsonl) {
  const bodies = isJsonl
    ? text
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line).request.body)
    : JSON.parse(text).log.entries.map((entry) => JSON.parse(entry.request.postData.text));
  return bodies.length;
}

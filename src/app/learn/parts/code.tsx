import type { ReactNode } from 'react';

const TOKEN =
  /(?<comment>(?:\/\/|#) .*)|(?<string>"(?:\\.|[^"\\])*"|'[^']*'|`[^`]*`)|(?<keyword>\b(?:import|from|export|const|let|async|await|function|def|return|if|else|for|in|of|try|catch|except|throw|raise|new|with|as|not|interface|type)\b(?!\s?[:=)]))|\w+|./g;

/** Colours the short samples of the lessons. Long lines wrap under their own indent. */
export function Code({ text }: { text: string }): ReactNode {
  return (
    <pre className="learn-code">
      {Array.from(text.matchAll(/.*\n?/g), ({ 0: line, index: start }) => (
        <span key={start}>
          {Array.from(line.matchAll(TOKEN), ({ 0: token, index, groups = {} }) => {
            const kind = Object.keys(groups).find((name) => groups[name]);
            return kind ? (
              <span key={index} data-token={kind}>
                {token}
              </span>
            ) : (
              token
            );
          })}
          {line === '\n' && line}
        </span>
      ))}
    </pre>
  );
}

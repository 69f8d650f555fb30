import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useTheme } from '../state/theme.ts';
import { applyTheme } from './monaco.ts';

/**
 * Makes a hook that lends out editors of one kind, with the element that shows them. They are reused and never
 * disposed, because disposing a diff editor also disposes services that the next editor needs.
 */
export function editorLender<Editor>(create: (element: HTMLElement) => Editor): () => [ReactNode, Editor | null] {
  const idle: Array<{ element: HTMLElement; editor: Editor }> = [];

  return function useEditor() {
    const host = useRef<HTMLDivElement>(null);
    const [editor, setEditor] = useState<Editor | null>(null);
    const theme = useTheme();
    useEffect(() => applyTheme(theme), [theme]);
    useEffect(() => {
      const reused = idle.pop();
      const element = reused?.element ?? document.createElement('div');
      host.current?.append(element);
      const lent = reused ?? { element, editor: create(element) };
      setEditor(lent.editor);
      return () => {
        element.remove();
        idle.push(lent);
      };
    }, []);
    return [<div key="host" className="editor-host" ref={host} />, editor];
  };
}

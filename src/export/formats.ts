export const EXTENSIONS = { capture: '.turnlens.json.gz', html: '.html', markdown: '.md' } as const;

export type ExportFormat = keyof typeof EXTENSIONS;

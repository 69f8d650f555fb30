import { analyse } from './analysis/analyse.ts';
import { readCapture } from './analysis/read.ts';
import { type Report, reportOf } from './analysis/report.ts';

export async function check(source: string | Blob | Array<string | Blob>): Promise<Report> {
  return reportOf(await analyse(await readCapture([source].flat().map((content) => ({ name: 'input', content })))));
}

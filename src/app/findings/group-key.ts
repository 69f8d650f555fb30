import type { Analysis } from '../../analysis/types.ts';
import type { Finding } from '../../model/finding.ts';

export const groupKeyOf = ({ groups }: Analysis, { rule, cause }: Finding): string =>
  groups.find((group) => group.rule === rule && group.cause === cause)?.key ?? rule;

/** Marks a figure as an estimate. One that is only a bound, such as "<$0.0001", says so already. */
export const markEstimate = (figure: string, isEstimate = true): string =>
  isEstimate && !figure.startsWith('<') ? `~${figure}` : figure;

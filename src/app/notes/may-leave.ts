/** Asked before the open capture is closed or replaced. */
export async function mayLeave(): Promise<boolean> {
  return true;
}

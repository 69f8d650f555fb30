/** The source holds no model call, or is past a limit. The message names the cause. */
export class UnreadableInput extends Error {
  override readonly name = 'UnreadableInput';
}

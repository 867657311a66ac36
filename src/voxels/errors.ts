/**
 * - `input`: a source file, level file or argument is wrong
 * - `limit`: it is past a stated limit
 * - `pack`: a pack is damaged, foreign, too new, or was replaced while open
 * - `network`: a request failed
 * - `storage`: edits could not be saved or read back
 */
export type ErrorCode = 'input' | 'limit' | 'pack' | 'network' | 'storage';

/** A failure that is no bug of ours. The message is one line that names the cause. */
export class VoxleafError extends Error {
  override readonly name = 'VoxleafError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

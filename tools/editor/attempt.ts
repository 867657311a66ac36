import { VoxleafError } from 'voxleaf';
import { notify, showError } from '../ui/notices.js';

/** Runs an action now, and shows why it failed. */
export function attempt(action: () => unknown, onError = showError): void {
  void (async () => action())().catch(onError);
}

/** Shows why a click was refused. Nothing was lost, so the message fades by itself. */
export const showRefusal = (error: unknown): void =>
  error instanceof VoxleafError ? void notify(error.message, 'hint') : showError(error);

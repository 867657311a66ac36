import { VoxleafError } from 'voxleaf';
import { notify, showError } from '../ui/notices.js';

/** Runs an action now, and shows why it failed. */
export function attempt(action: () => unknown, onError = showError): void {
  void (async () => action())().catch(onError);
}

/** A click that was refused has cost nothing, so its message need not stay. */
export const showRefusal = (error: unknown): void =>
  error instanceof VoxleafError ? void notify(error.message, 'hint') : showError(error);

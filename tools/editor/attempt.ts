import { showError } from '../ui/notices.js';

/** Runs an action now, and shows why it failed. */
export function attempt(action: () => unknown): void {
  void (async () => action())().catch(showError);
}

export interface RetryOptions {
  /** How many times a request is made before it fails. */
  attempts: number;
  /** Milliseconds before the second attempt. Each later wait is twice the last. */
  delay: number;
  /** Milliseconds with no new byte after which a request counts as dropped. */
  timeout: number;
}

export const DEFAULT_RETRY: RetryOptions = { attempts: 5, delay: 200, timeout: 15_000 };

/** The wait after this many failed attempts. */
export const backOff = ({ delay }: RetryOptions, failures: number): number => delay * 2 ** (failures - 1);

/** Waits, or rejects with the signal's reason. */
export function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const timer = setTimeout(() => {
      signal.removeEventListener('abort', abort);
      resolve();
    }, milliseconds);
    const abort = (): void => {
      clearTimeout(timer);
      reject(signal.reason);
    };
    signal.addEventListener('abort', abort, { once: true });
  });
}

const FIRST_WAIT = 500;
const LONGEST_WAIT = 8000;

/** Remembers what failed, and says when to try it again: ever later, while it goes on failing. */
export class Backoff<Key> {
  private readonly failures = new Map<Key, { wait: number; until: number }>();

  constructor(private readonly now: () => number) {}

  allows(key: Key): boolean {
    return (this.failures.get(key)?.until ?? -Infinity) <= this.now();
  }

  /** Notes how an attempt ends, and passes that on. */
  async watch(key: Key, attempt: Promise<unknown>): Promise<void> {
    try {
      await attempt;
      this.failures.delete(key);
    } catch (error) {
      const wait = Math.min(LONGEST_WAIT, 2 * (this.failures.get(key)?.wait ?? FIRST_WAIT / 2));
      this.failures.set(key, { wait, until: this.now() + wait });
      throw error;
    }
  }
}

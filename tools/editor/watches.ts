type Job<Values extends unknown[], Result> = (...values: Values) => Result;

/** Gives what `make` made, until one of the values that it depends on is another. */
export function memo<const Values extends unknown[], Result>(
  read: () => Values,
  make: Job<Values, Result>,
): () => Result {
  let last: { values: Values; result: Result } | undefined;
  return () => {
    const values = read();
    if (!last || last.values.some((value, at) => value !== values[at])) last = { values, result: make(...values) };
    return last.result;
  };
}

/** Jobs that keep the page in step with the editor. Each runs only when one of the values that it reads is another. */
export class Watches {
  private readonly jobs: (() => void)[] = [];
  private ran = false;

  add<const Values extends unknown[]>(read: () => Values, job: NoInfer<Job<Values, unknown>>): void {
    this.jobs.push(
      memo(read, (...values) => {
        job(...values);
        this.ran = true;
      }),
    );
  }

  /** Whether any job ran. */
  run(): boolean {
    this.ran = false;
    for (const job of this.jobs) job();
    return this.ran;
  }
}

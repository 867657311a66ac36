export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const mean = (values: readonly number[]): number => sum(values) / values.length;

export const geometricMean = (values: readonly number[]): number => Math.exp(mean(values.map(Math.log)));

/** Returns the least of the values that the fraction `share` of them do not exceed. */
export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(share * values.length) - 1)];

export const median = (values: readonly number[]): number => percentile(values, 0.5);

export async function millisecondsOf(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Runs `work` several times, one after another, and collects the results. */
export async function repeat<Result>(runs: number, work: (run: number) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  for (let run = 0; run < runs; run++) results.push(await work(run));
  return results;
}

export const medianTime = async (runs: number, work: () => unknown): Promise<number> =>
  median(await repeat(runs, () => millisecondsOf(work)));

export const MIB = 2 ** 20;

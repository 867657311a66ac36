import type { BakeOptions, BakeProgress } from 'voxleaf/bake';

/** Removes control characters, so that a name from a file cannot move the cursor or start a new line. */
export const plain = (text: string): string => text.replace(/\p{Cc}+/gu, ' ');

export function warn(message: string): void {
  console.error(`voxleaf: warning: ${plain(message)}`);
}

/** Prints one line for bad input or a system error, and the whole stack for a bug. */
export function printFailure(error: unknown): void {
  const expected = error instanceof Error && (error.name === 'VoxleafError' || 'syscall' in error);
  console.error(expected ? `voxleaf: ${plain(error.message)}` : error);
}

export const withCommas = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export const byteSize = (bytes: number): string =>
  bytes < 2 ** 20 ? `${(bytes / 2 ** 10).toFixed(1)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;

/** Runs a bake under a progress bar, if stderr is a terminal, and prints its warnings after it. */
export async function showingProgress<Result>(
  work: (hooks: Pick<BakeOptions, 'onProgress' | 'onWarning'>) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return work({ onWarning: warn });
  const { SingleBar, Presets } = await import('cli-progress');
  const style = { format: '{bar} {percentage}% {step}', clearOnComplete: true, linewrap: true };
  const bar = new SingleBar(style, Presets.shades_classic);
  const warnings: string[] = [];
  bar.start(1, 0, { step: '' });
  try {
    return await work({
      onProgress: ({ step, fraction }: BakeProgress) => bar.update(fraction, { step }),
      onWarning: (message) => warnings.push(message),
    });
  } finally {
    bar.stop();
    warnings.forEach(warn);
  }
}

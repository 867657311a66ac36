interface Measured {
  bytes: number;
  breakdown: { bytes: number; attribution: { scope: string }[] }[];
}

/** Measures the memory of the page and its workers after a garbage collection, typed arrays included. */
export async function memory(): Promise<{ bytes: number; workerBytes: number }> {
  const measuring = performance as Performance & { measureUserAgentSpecificMemory(): Promise<Measured> };
  const { bytes, breakdown } = await measuring.measureUserAgentSpecificMemory();
  const workers = breakdown.filter(({ attribution }) => attribution[0]?.scope === 'DedicatedWorkerGlobalScope');
  return { bytes, workerBytes: workers.reduce((sum, worker) => sum + worker.bytes, 0) };
}

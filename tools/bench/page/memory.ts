interface Measured {
  bytes: number;
  breakdown: { bytes: number; attribution: { scope: string }[] }[];
}

/** The bytes that the page and its workers hold after a collection, typed arrays included, and the workers' share. */
export async function memory(): Promise<{ bytes: number; workerBytes: number }> {
  const measuring = performance as Performance & { measureUserAgentSpecificMemory(): Promise<Measured> };
  const { bytes, breakdown } = await measuring.measureUserAgentSpecificMemory();
  const workers = breakdown.filter(({ attribution }) => attribution[0]?.scope === 'DedicatedWorkerGlobalScope');
  return { bytes, workerBytes: workers.reduce((sum, worker) => sum + worker.bytes, 0) };
}

/**
 * Whether Node's own modules can be had. They are always fetched with `process.getBuiltinModule`, which bundlers
 * leave alone, and never imported.
 */
export const inNode = typeof globalThis.process?.getBuiltinModule === 'function';

/** How many threads can run at once. */
export const coreCount = (): number =>
  inNode ? process.getBuiltinModule('node:os').availableParallelism() : navigator.hardwareConcurrency;

/** Lets frames and input through. Unlike a timer it is not slowed down when nested or in a hidden tab. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    if (inNode) {
      setImmediate(resolve);
      return;
    }
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}

import { type GenerateOptions, bakeInWorker, generate } from '../../src/bake/index.js';

export async function bakeRooms(options: GenerateOptions) {
  const steps = new Set<string>();
  const pack = await bakeInWorker(generate('rooms', options), {
    threads: 2,
    onProgress: ({ step }) => steps.add(step),
  });
  return { pack, steps: [...steps] };
}

export function cancelAtLeaves() {
  const controller = new AbortController();
  const baking = bakeInWorker(generate('rooms'), {
    signal: controller.signal,
    onProgress: ({ step }) => step === 'leaves' && controller.abort(),
  });
  return baking.then(
    () => 'finished',
    (error: Error) => error.name,
  );
}

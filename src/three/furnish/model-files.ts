import type { Remote } from 'comlink';
import type { BufferGeometry } from 'three';
import type { Level } from '../../level/level.js';
import { DEFAULT_RETRY } from '../../pack/retry.js';
import { VoxleafError } from '../../voxels/errors.js';
import { inNode } from '../../workers/platform.js';
import { WorkerPool } from '../../workers/worker-pool.js';
import { type ModelOptions, fetchModel } from './fetch-model.js';
import type { ModelPart } from './model-geometry.js';
import { postedGeometry, reviveGeometry, reviveParts } from './model-post.js';
import type { ModelApi } from './model-worker.js';

/**
 * Fetches and parses glTF files, and the `.vox` models that the bake put in the pack. In a browser a worker does that.
 * The page does it for the user's own loader, and tries again whatever the worker failed at.
 */
export class ModelFiles {
  /** Loaded along with the first model. */
  bvh: typeof import('./model-bvh.js') | undefined;
  private readonly pool = new WorkerPool<ModelApi>(
    {
      path: 'three/furnish/model-worker.js',
      web: (Worker) => new Worker(new URL('./model-worker.js', import.meta.url), { type: 'module' }),
    },
    { size: 1, jobsPerWorker: Infinity },
  );

  constructor(
    private readonly level: Level,
    private readonly options: ModelOptions,
  ) {}

  async load(path: string, signal: AbortSignal): Promise<ModelPart[]> {
    try {
      const [parts] = await Promise.all([this.read(path, signal), this.bvh ?? this.importBvh()]);
      return parts;
    } catch (cause) {
      const why = cause instanceof SyntaxError ? 'it is not a glTF file' : (cause as Error).message;
      const code = cause instanceof VoxleafError ? cause.code : 'input';
      throw new VoxleafError(code, `The prop model ${path} was left out: ${why}`, { cause });
    }
  }

  /** Copies that are simplified to `ratio`, or else mirrored. */
  async derive(
    geometries: BufferGeometry[],
    ratio: number | undefined,
    signal: AbortSignal,
  ): Promise<BufferGeometry[]> {
    const derived = await this.onWorker((worker) => worker.derive(geometries.map(postedGeometry), ratio), signal);
    return derived?.map(reviveGeometry) ?? (await import('./model-jobs.js')).derive(geometries, ratio);
  }

  dispose(): void {
    this.pool.dispose();
  }

  private async importBvh(): Promise<void> {
    this.bvh = await import('./model-bvh.js');
  }

  private async read(path: string, signal: AbortSignal): Promise<ModelPart[]> {
    const { level, options } = this;
    const url = level.hasAttachment(path) ? undefined : this.addressOf(path);
    const folder = url?.href.replace(/[^/]*$/, '') ?? '';
    let bytes: Promise<Uint8Array> | undefined;
    const readHere = (): Promise<Uint8Array> =>
      (bytes ??= url ? fetchModel(url, options, DEFAULT_RETRY, signal) : level.readAttachment(path));
    if (!options.gltfLoader) {
      const file = url && !options.fetch ? url.href : await readHere();
      const parts = await this.onWorker((worker) => worker.load(file, folder), signal);
      if (parts) return reviveParts(parts);
    }
    const [{ parse, nodeLoader }, file] = await Promise.all([import('./model-jobs.js'), readHere()]);
    const readBuffer = (uri: string): Promise<Uint8Array> =>
      fetchModel(new URL(uri, url), uri.startsWith('data:') ? {} : options, DEFAULT_RETRY, signal);
    return parse(file, folder, options.gltfLoader ?? (inNode ? nodeLoader(readBuffer) : undefined));
  }

  /** Undefined if the job fails, and under Node, which has no frames to keep smooth. */
  private async onWorker<Result>(
    job: (worker: Remote<ModelApi>) => Promise<Result>,
    signal: AbortSignal,
  ): Promise<Result | undefined> {
    const result = inNode ? undefined : await this.pool.run(job).catch(() => undefined);
    signal.throwIfAborted();
    return result;
  }

  private addressOf(path: string): URL {
    const page: string | undefined = globalThis.location?.href;
    const base = this.options.baseUrl ?? this.level.url ?? page;
    if (!base) throw new Error('a level opened from bytes needs a baseUrl');
    // It is a file's name, in which these characters mean themselves.
    return new URL(path.replace(/[%#?]/g, encodeURIComponent), new URL(base, page));
  }
}

import type { Remote } from 'comlink';
import type { BufferGeometry, Object3D } from 'three';
import type { Level } from '../../level/level.js';
import { VoxleafError } from '../../voxels/errors.js';
import { inNode } from '../../workers/platform.js';
import { WorkerPool } from '../../workers/worker-pool.js';
import { type ModelOptions, fetchModel } from './fetch-model.js';
import type { ModelSource } from './handles.js';
import { postedGeometry, reviveGeometry, reviveModel } from './model-post.js';
import type { ModelApi, ModelHost } from './model-worker.js';
import type { Model } from './model.js';

/**
 * Makes models from glTF files, from the `.vox` models that the bake put in the pack, and from objects. In a browser a
 * worker parses files. The page parses those that are animated, those for the user's own loader, and those that fail.
 */
export class ModelFiles {
  /** It is imported along with the first model. */
  bvh: typeof import('./model-bvh.js') | undefined;
  /** The buffers and images that the loads under way have asked for, so that none is fetched twice. */
  private readonly resources = new Map<string, Promise<Uint8Array>>();
  private loads = 0;
  private readonly lifetime = new AbortController();
  private readonly pool = new WorkerPool<ModelApi>(
    {
      path: 'three/furnish/model-worker.js',
      web: (Worker) => new Worker(new URL('./model-worker.js', import.meta.url), { type: 'module' }),
    },
    { size: 1, jobsPerWorker: Infinity, host: { read: (url) => this.readResource(url) } satisfies ModelHost },
  );

  constructor(
    private readonly level: Level,
    private readonly options: ModelOptions,
    private readonly onError: (error: Error) => void,
  ) {}

  async load(source: ModelSource, signal: AbortSignal): Promise<Model> {
    const isFile = typeof source === 'string';
    this.loads++;
    try {
      const model = isFile ? this.loadFile(source, signal) : copyObject(source);
      [, this.bvh] = await Promise.all([model, import('./model-bvh.js')]);
      return await model;
    } catch (cause) {
      throw failure(`The prop model ${isFile ? source : source.name || source.type} was left out`, cause);
    } finally {
      if (--this.loads === 0) this.resources.clear();
    }
  }

  /** Returns copies that are simplified to `ratio`, or else mirrored. */
  async derive(
    geometries: BufferGeometry[],
    ratio: number | undefined,
    signal: AbortSignal,
  ): Promise<BufferGeometry[]> {
    const derived = await this.onWorker((worker) => worker.derive(geometries.map(postedGeometry), ratio), signal);
    return derived?.map(reviveGeometry) ?? (await import('./model-geometry.js')).derive(geometries, ratio);
  }

  dispose(): void {
    this.lifetime.abort();
    this.pool.dispose();
  }

  private async loadFile(path: string, signal: AbortSignal): Promise<Model> {
    const { level, options } = this;
    const { bytes, url } = level.hasAttachment(path)
      ? { bytes: await level.readAttachment(path), url: undefined }
      : await this.download(this.addressOf(path), signal);
    const folder = url && !/^(data|blob):/.test(url.protocol) ? new URL('.', url).href : '';
    const posted = !options.gltfLoader && (await this.onWorker((worker) => worker.load(bytes, folder), signal));
    if (posted) return reviveModel(posted);
    const { parseGltf } = await import('./parse-gltf.js');
    const read = (address: string): Promise<Uint8Array> => this.readResource(address);
    const { scene, animations, imageErrors } = await parseGltf(bytes, folder, read, options.gltfLoader);
    signal.throwIfAborted();
    for (const cause of imageErrors) this.onError(failure(`The prop model ${path} is drawn without a texture`, cause));
    return (await import('./model-animation.js')).modelOf(scene, animations);
  }

  /** The page fetches a file itself if the user has a say in the request, or if the worker fails. */
  private async download(url: URL, signal: AbortSignal): Promise<{ bytes: Uint8Array; url: URL }> {
    const { options } = this;
    const download = async (worker: Remote<ModelApi>): Promise<{ bytes: Uint8Array; href: string }> => {
      signal.throwIfAborted();
      const cancel = (): void => void worker.cancel(url.href);
      signal.addEventListener('abort', cancel);
      return worker.download(url.href).finally(() => signal.removeEventListener('abort', cancel));
    };
    const file = !options.fetch && !options.gltfLoader && (await this.onWorker(download, signal));
    return file ? { bytes: file.bytes, url: new URL(file.href) } : fetchModel(url, options, signal);
  }

  private readResource(url: string): Promise<Uint8Array> {
    let bytes = this.resources.get(url);
    if (!bytes)
      this.resources.set(
        url,
        (bytes = fetchModel(new URL(url), this.options, this.lifetime.signal).then((file) => file.bytes)),
      );
    return bytes;
  }

  /** Resolves with undefined if the job fails, and under Node, which has no frames to keep smooth. */
  private async onWorker<Result>(
    job: (worker: Remote<ModelApi>) => Promise<Result>,
    signal: AbortSignal,
  ): Promise<Result | undefined> {
    const result = inNode ? undefined : await this.pool.run(job).catch(() => undefined);
    signal.throwIfAborted();
    return result;
  }

  private addressOf(path: string): URL {
    if (/^(https?|file|blob|data):/i.test(path)) return new URL(path);
    const page: string | undefined = globalThis.location?.href;
    const base = this.options.baseUrl ?? this.level.url ?? page;
    if (!base) throw new Error('a level opened from bytes needs a baseUrl');
    // It is a file's name, in which these characters mean themselves.
    return new URL(path.replace(/[%#?]/g, encodeURIComponent), new URL(base, page));
  }
}

const copyObject = async (object: Object3D): Promise<Model> => (await import('./model-animation.js')).copyModel(object);

function failure(what: string, cause: unknown): VoxleafError {
  const why = cause instanceof SyntaxError ? 'it is not a glTF file' : (cause as Error).message;
  return new VoxleafError(cause instanceof VoxleafError ? cause.code : 'input', `${what}: ${why}`, { cause });
}

import type { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import type { Level } from '../../level/level.js';
import { type Fetch, HttpSource } from '../../pack/http-source.js';
import { DEFAULT_RETRY } from '../../pack/retry.js';
import { VoxleafError } from '../../voxels/errors.js';
import type { ModelPart } from './model-geometry.js';

export type ModelTools = typeof import('./model-tools.js');

export interface ModelOptions {
  /** What the paths of models are relative to. Default: the pack's address, or else the page's. */
  baseUrl?: string | URL;
  /** Your own loader, set up for Draco or KTX2. Its manager's URL modifier is respected. */
  gltfLoader?: GLTFLoader;
  fetch?: Fetch;
}

/** Fetches and parses glTF files, and the `.vox` models that the bake put in the pack. */
export class ModelFiles {
  /** Loaded along with the first model. */
  tools: ModelTools | undefined;
  private loader: GLTFLoader | undefined;

  constructor(
    private readonly level: Level,
    private readonly options: ModelOptions,
  ) {}

  async load(path: string, signal: AbortSignal): Promise<ModelPart[]> {
    try {
      const packed = this.level.hasAttachment(path);
      const url = packed ? undefined : this.addressOf(path);
      const [tools, bytes] = await Promise.all([
        import('./model-tools.js'),
        url ? this.fetch(url, signal) : this.level.readAttachment(path),
      ]);
      this.tools = tools;
      this.loader ??= this.options.gltfLoader ?? tools.defaultLoader();
      const folder = url?.href.replace(/[^/]*$/, '') ?? '';
      const { scene } = await this.loader.parseAsync(bytes.slice().buffer, folder);
      return tools.flatten(scene);
    } catch (cause) {
      const why = cause instanceof SyntaxError ? 'it is not a glTF file' : (cause as Error).message;
      const code = cause instanceof VoxleafError ? cause.code : 'input';
      throw new VoxleafError(code, `The prop model ${path} was left out: ${why}`, { cause });
    }
  }

  private addressOf(path: string): URL {
    const page: string | undefined = globalThis.location?.href;
    const base = this.options.baseUrl ?? this.level.url ?? page;
    if (!base) throw new Error('a level opened from bytes needs a baseUrl');
    // It is a file's name, in which these characters mean themselves.
    return new URL(path.replace(/[%#?]/g, encodeURIComponent), new URL(base, page));
  }

  private fetch(url: URL, signal: AbortSignal): Promise<Uint8Array> {
    const { gltfLoader, fetch: request = fetch } = this.options;
    const address = new URL(gltfLoader?.manager.resolveURL(url.href) ?? url, url);
    const wholeFile: Fetch = (href, init) =>
      request(href, {
        signal: init.signal,
        headers: gltfLoader?.requestHeader,
        credentials: gltfLoader?.withCredentials ? 'include' : 'same-origin',
      });
    return new HttpSource(address, wholeFile, DEFAULT_RETRY).read(0, Number.MAX_SAFE_INTEGER, { signal });
  }
}

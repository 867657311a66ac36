import { transfer } from 'comlink';
import { type Chunk, ChunkStore } from '../voxels/chunk-store.js';
import { serve, stopSignal } from '../workers/serve.js';
import { reviveError } from '../workers/thrown.js';
import type { BakeOptions, BakeSource } from './bake-options.js';
import { bake } from './bake.js';

const api = {
  async bake(
    chunks: Map<number, Chunk>,
    rest: Omit<BakeSource, 'voxels'>,
    options: Pick<BakeOptions, 'quality' | 'threads'>,
    canRead: boolean,
  ): Promise<Uint8Array<ArrayBuffer>> {
    const pack = await bake(
      { ...rest, voxels: new ChunkStore(0, chunks) },
      {
        ...options,
        signal: stopSignal,
        onProgress: (progress) => void host.onProgress(progress),
        onWarning: (message) => void host.onWarning(message),
        readFile: canRead
          ? (path) => host.readFile(path).catch((thrown: unknown) => Promise.reject(reviveError(thrown)))
          : undefined,
      },
    );
    return transfer(pack, [pack.buffer]);
  },
};

export type BakeApi = typeof api;

const host = serve<Required<Pick<BakeOptions, 'onProgress' | 'onWarning' | 'readFile'>>>(api);

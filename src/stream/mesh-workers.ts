import { transfer } from 'comlink';
import type { Level } from '../level/level.js';
import type { PieceShape } from '../mesh/piece-mesh.js';
import type { BlockRef } from '../pack/block.js';
import { type Box, boxVolume, growBox } from '../voxels/box.js';
import { chunkKeysIn } from '../voxels/chunk-store.js';
import { coreCount } from '../workers/platform.js';
import { WorkerPool } from '../workers/worker-pool.js';
import type { Cell } from './cell.js';
import type { MeshApi, MeshInput, MeshJob, MeshOutput, MeshedPiece, Opacity } from './mesh-worker.js';
import type { StreamSettings } from './stream-settings.js';
import type { Tile } from './tile.js';

const MAX_WORKERS = 4;

/** A message is sent once it holds this many voxels, so that other workers take the rest. */
const JOB_VOLUME = 2 ** 17;

export interface Meshed {
  pieces: MeshedPiece[];
  opacity: Opacity;
}

/** For each baked chunk, this gives its block, or the place where a worker can fetch it. Plain air has neither. */
type BlockList = [key: number, block: Uint8Array | BlockRef | undefined][];

interface Batch {
  job: MeshJob;
  volume: number;
  output: Promise<MeshOutput | undefined>;
}

/** Meshes pieces off the main thread. Requests that are made in one task are sent in one message. */
export class MeshWorkers {
  /** The requests that workers have yet to answer. */
  pending = 0;
  private readonly pool: WorkerPool<MeshApi>;
  /**
   * The batches that still take requests. Each level of detail has its own, and those that fetch are kept apart, so that
   * a slow network delays no edit.
   */
  private readonly open = new Map<string, Batch>();

  constructor(
    private readonly level: Level,
    private readonly settings: StreamSettings,
  ) {
    this.pool = new WorkerPool<MeshApi>(
      {
        path: 'stream/mesh-worker.js',
        web: (Worker) => new Worker(new URL('./mesh-worker.js', import.meta.url), { type: 'module' }),
      },
      {
        size: Math.min(MAX_WORKERS, coreCount() - 1),
        // A job may spend most of its time waiting for its blocks.
        jobsPerWorker: Infinity,
        setup: async (worker) => {
          const port = await level.fetcher?.connect();
          await worker.open(level.name, level.materials, level.tree.inner, port && transfer(port, [port]));
        },
      },
    );
  }

  /**
   * Meshes pieces from a copy of the voxels in and around them. These must be loaded, and are copied at once. A piece
   * for which `keptShape` returns a mesh is only shaded again.
   */
  async meshLoaded(cell: Cell, keys: number[], keptShape?: (key: number) => PieceShape | undefined): Promise<Meshed> {
    const inputs = keys.map((key): MeshInput => {
      const box = cell.pieceBox(key);
      const around = growBox(box, 1);
      return { box, copies: [this.level.readVoxels(around), this.level.readLight(around)], shape: keptShape?.(key) };
    });
    return (await this.send(inputs, [], [], 0))!;
  }

  /** Meshes a box from the blocks in and around it. Returns undefined if a worker could not fetch one. */
  meshBaked(box: Box, blocks: BlockList, opacityOf: number[]): Promise<Meshed | undefined> {
    return this.send([{ box }], blocks, opacityOf, 0);
  }

  /** Meshes a tile and its skirts. This thread fetches the blocks if a worker cannot. */
  async meshTile(tile: Tile): Promise<Meshed> {
    const { fetcher, coarse } = this.level;
    const { lod, coarseBox: box } = tile;
    const keys = chunkKeysIn(growBox(box, 1));
    const refs = keys.map((key) => coarse!.refOf(lod, key));
    const send = (blocks: BlockList[number][1][]): Promise<Meshed | undefined> =>
      this.send(
        [{ box }],
        keys.map((key, at) => [key, blocks[at]]),
        [],
        lod,
      );
    const meshed =
      (fetcher && (await send(refs))) ??
      (await send(await Promise.all(refs.map(async (ref) => ref && coarse!.read(ref)))))!;
    tile.measure(meshed.pieces.flatMap(({ mesh }) => mesh ?? []));
    return meshed;
  }

  dispose(): void {
    this.pool.dispose();
  }

  private async send(
    inputs: MeshInput[],
    blocks: BlockList,
    opacityOf: number[],
    lod: number,
  ): Promise<Meshed | undefined> {
    const kind = `${lod} ${blocks.some(([, block]) => block && 'offset' in block)}`;
    const batch = this.open.get(kind) ?? this.startBatch(kind, lod);
    const { job } = batch;
    const end = job.inputs.push(...inputs);
    for (const [key, block] of blocks) if (block) job.blocks.set(key, block);
    for (const key of opacityOf) job.opacityOf.add(key);
    for (const { box } of inputs) batch.volume += boxVolume(box);
    if (batch.volume >= JOB_VOLUME) this.open.delete(kind);
    this.pending++;
    const output = await batch.output.finally(() => this.pending--);
    return output && { pieces: output.pieces.slice(end - inputs.length, end).flat(), opacity: output.opacity };
  }

  private startBatch(kind: string, lod: number): Batch {
    const job: MeshJob = { lod, inputs: [], blocks: new Map(), opacityOf: new Set() };
    const close = (): void => {
      if (this.open.get(kind) === batch) this.open.delete(kind);
    };
    // A pool never starts a job in the task that asked for it, so the job can grow until then.
    const output = this.pool.run((worker) => {
      close();
      const { smoothLight, ambientOcclusion, maxHeight } = this.settings;
      const buffers = job.inputs.flatMap(({ copies = [] }) => copies.map(({ buffer }) => buffer));
      return worker.mesh(transfer(job, buffers), { smoothLight, ambientOcclusion }, maxHeight);
    });
    output.catch(close);
    const batch = { job, volume: 0, output };
    this.open.set(kind, batch);
    return batch;
  }
}

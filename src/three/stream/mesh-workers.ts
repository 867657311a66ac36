import { transfer } from 'comlink';
import type { Level } from '../../level/level.js';
import type { PieceMesh } from '../../mesh/piece-mesh.js';
import { type Box, boxVolume, growBox } from '../../voxels/box.js';
import { coreCount } from '../../workers/platform.js';
import { WorkerPool } from '../../workers/worker-pool.js';
import type { WorldSettings } from '../world-settings.js';
import type { Opacity } from './block-decoder.js';
import type { Cluster } from './clusters.js';
import type { MeshApi, MeshInput, MeshOutput } from './mesh-worker.js';
import type { MeshedPiece } from './residency.js';

const MAX_WORKERS = 4;

/** A message is sent once it holds this many voxels, so that other workers take the rest. */
const JOB_VOLUME = 2 ** 17;

type Blocks = Awaited<ReturnType<Level['readBlocks']>>;

export interface Meshed {
  pieces: MeshedPiece[];
  opacity?: Opacity;
}

interface Job {
  pieces: MeshInput[];
  blocks: Map<number, Uint8Array>;
  volume: number;
  output: Promise<MeshOutput>;
}

/** Meshes pieces off the main thread. Those asked for in one turn travel together. */
export class MeshWorkers {
  /** The requests that workers have yet to answer. */
  pending = 0;
  private readonly pool: WorkerPool<MeshApi>;
  private open: Job | undefined;

  constructor(
    private readonly level: Level,
    private readonly settings: WorldSettings,
  ) {
    this.pool = new WorkerPool<MeshApi>(
      {
        path: 'three/stream/mesh-worker.js',
        web: () => new Worker(new URL('./mesh-worker.js', import.meta.url), { type: 'module' }),
      },
      {
        size: Math.min(MAX_WORKERS, coreCount() - 1),
        setup: (worker) => worker.open(level.name, level.materials, level.tree.inner),
      },
    );
  }

  /** Copies the voxels in and around the box at once, so they must be loaded, and later edits do not show. */
  async mesh(box: Box): Promise<PieceMesh | undefined> {
    const around = growBox(box, 1);
    const copies: MeshInput['copies'] = [this.level.readVoxels(around), this.level.readLight(around)];
    return (await this.send([{ box, copies }], [])).meshes[0];
  }

  /** Meshes pieces of a cluster as they were baked, from the blocks in and around it. */
  async meshBlocks(cluster: Cluster, keys: number[], blocks: Blocks): Promise<Meshed> {
    const { meshes, opacity } = await this.send(
      keys.map((key) => ({ box: cluster.pieceBox(key) })),
      blocks,
    );
    return { pieces: keys.map((key, at) => ({ key, mesh: meshes[at] })), opacity };
  }

  dispose(): void {
    this.pool.dispose();
  }

  private async send(pieces: MeshInput[], blocks: Blocks): Promise<MeshOutput> {
    const job = (this.open ??= this.startJob());
    const end = job.pieces.push(...pieces);
    for (const [key, block] of blocks) if (block) job.blocks.set(key, block);
    for (const { box } of pieces) job.volume += boxVolume(growBox(box, 1));
    if (job.volume >= JOB_VOLUME) this.open = undefined;
    this.pending++;
    try {
      const { meshes, opacity } = await job.output;
      return { meshes: meshes.slice(end - pieces.length, end), opacity };
    } finally {
      this.pending--;
    }
  }

  private startJob(): Job {
    const pieces: MeshInput[] = [];
    const blocks = new Map<number, Uint8Array>();
    // A pool never starts a job in the turn that asked for it, so the list can grow until then.
    const output = this.pool.run((worker) => {
      if (this.open?.pieces === pieces) this.open = undefined;
      const { smoothLight, ambientOcclusion } = this.settings;
      const buffers = pieces.flatMap(({ copies = [] }) => copies.map(({ buffer }) => buffer));
      return worker.mesh(transfer(pieces, buffers), blocks, { smoothLight, ambientOcclusion });
    });
    output.catch(() => {
      if (this.open?.pieces === pieces) this.open = undefined;
    });
    return { pieces, blocks, volume: 0, output };
  }
}

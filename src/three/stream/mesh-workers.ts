import { transfer } from 'comlink';
import type { Level } from '../../level/level.js';
import type { PieceMesh } from '../../mesh/piece-mesh.js';
import { type Box, growBox } from '../../voxels/box.js';
import { coreCount } from '../../workers/platform.js';
import { WorkerPool } from '../../workers/worker-pool.js';
import type { WorldSettings } from '../world-settings.js';
import type { MeshApi, MeshInput } from './mesh-worker.js';

const MAX_WORKERS = 4;

/** A message is sent once it holds this many voxels, so that other workers take the rest. */
const JOB_VOLUME = 2 ** 17;

interface Job {
  pieces: MeshInput[];
  volume: number;
  meshes: Promise<(PieceMesh | undefined)[]>;
}

/** Meshes pieces off the main thread. Those asked for in one turn travel together. */
export class MeshWorkers {
  /** The pieces that workers have yet to hand back. */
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
      { size: Math.min(MAX_WORKERS, coreCount() - 1), setup: (worker) => worker.open(level.materials) },
    );
  }

  /** Copies the voxels in and around the box at once, so they must be loaded, and later edits do not show. */
  async mesh(box: Box): Promise<PieceMesh | undefined> {
    const around = growBox(box, 1);
    const piece = { box, voxels: this.level.readVoxels(around), light: this.level.readLight(around) };
    const job = (this.open ??= this.startJob());
    const at = job.pieces.push(piece) - 1;
    job.volume += piece.voxels.length;
    if (job.volume >= JOB_VOLUME) this.open = undefined;
    this.pending++;
    try {
      return (await job.meshes)[at];
    } finally {
      this.pending--;
    }
  }

  dispose(): void {
    this.pool.dispose();
  }

  private startJob(): Job {
    const pieces: MeshInput[] = [];
    // A pool never starts a job in the turn that asked for it, so the list can grow until then.
    const meshes = this.pool.run((worker) => {
      if (this.open?.pieces === pieces) this.open = undefined;
      const { smoothLight, ambientOcclusion } = this.settings;
      const buffers = pieces.flatMap(({ voxels, light }) => [voxels.buffer, light.buffer]);
      return worker.mesh(transfer(pieces, buffers), { smoothLight, ambientOcclusion });
    });
    meshes.catch(() => {
      if (this.open?.pieces === pieces) this.open = undefined;
    });
    return { pieces, volume: 0, meshes };
  }
}

import {
  AIR,
  type Box,
  type Level,
  type LevelContent,
  type Material,
  type RayHit,
  type VoxelList,
  boxesOverlap,
  vec3,
} from 'voxleaf';
import { showError } from './notices.js';

/** A level, or a document that is edited like one. */
export interface Diggable extends Pick<Level, 'materials' | 'setVoxels'> {
  content: Pick<LevelContent, 'start'>;
  peekVoxel(x: number, y: number, z: number): number | undefined;
  fillBox(box: Box, material: number): Promise<VoxelList>;
}

/** Carpets, snow, low slabs and plants give way to what is built, or they would leave a gap under it. */
const givesWay = ({ solid, shape }: Material): boolean => !solid || !!shape?.every((box) => box[4] <= 8);

/** Breaks and places cubes of voxels where a ray hits, with undo. */
export class Digger {
  /** The edge of the cube, in voxels. */
  size: number;
  /** The id of the material that is placed. */
  material: number;
  private readonly level: Diggable;
  private readonly history: Record<'undo' | 'redo', VoxelList[]> = { undo: [], redo: [] };
  /** An undo must wait for the edit before it, to know what to undo. */
  private queue = Promise.resolve();

  constructor(level: Diggable) {
    this.level = level;
    this.size = Math.max(1, Math.floor(level.content.start.height / 3));
    const plain = level.materials.findIndex(({ kind, shape, emissive }) => kind === 'opaque' && !shape && !emissive);
    this.material = plain > 0 ? plain : level.materials.length - 1;
  }

  /** The cube behind the face that was hit, or the one in front of it, which takes in a thin voxel that was hit. */
  cubeAt({ voxel, normal, material }: RayHit, side: 'behind' | 'front'): Box {
    const { size } = this;
    const isReplaced = side === 'front' && givesWay(this.level.materials[material]);
    const min = vec3((axis) => {
      if (normal[axis] === 0) return voxel[axis] - Math.floor((size - 1) / 2);
      const face = voxel[axis] + Number(normal[axis] > 0 !== isReplaced);
      return normal[axis] > 0 === (side === 'front') ? face : face - size;
    });
    return { min, max: vec3((axis) => min[axis] + size) };
  }

  break(hit: RayHit): Promise<void> {
    return this.record(() => this.level.fillBox(this.cubeAt(hit, 'behind'), AIR));
  }

  /** Fills the voxels of the cube that are empty or thin, except those that the box `body` overlaps. */
  place(hit: RayHit, body?: Box): Promise<void> {
    const { level, material } = this;
    const { min, max } = this.cubeAt(hit, 'front');
    const list: number[] = [];
    for (let z = min[2]; z < max[2]; z++)
      for (let y = min[1]; y < max[1]; y++)
        for (let x = min[0]; x < max[0]; x++) {
          const there = level.peekVoxel(x, y, z);
          const inBody = body && boxesOverlap(body, { min: [x, y, z], max: [x + 1, y + 1, z + 1] });
          if (there !== undefined && givesWay(level.materials[there]) && !inBody) list.push(x, y, z, material);
        }
    return this.record(() => level.setVoxels(list));
  }

  undo(): Promise<void> {
    return this.replay(this.history.undo, this.history.redo);
  }

  redo(): Promise<void> {
    return this.replay(this.history.redo, this.history.undo);
  }

  /** Runs a change that the history does not record, such as a revert. An undo from before it would be wrong. */
  clearHistoryAfter<Result>(change: () => Promise<Result>): Promise<Result> {
    const changed = this.queue.then(change);
    const clear = (): void => void (this.history.undo.length = this.history.redo.length = 0);
    this.queue = changed.then(clear, () => {});
    return changed;
  }

  private record(edit: () => Promise<VoxelList>): Promise<void> {
    return this.enqueue(async () => {
      const undo = await edit();
      if (undo.length === 0) return;
      this.history.undo.push(undo);
      this.history.redo.length = 0;
    });
  }

  private replay(from: VoxelList[], to: VoxelList[]): Promise<void> {
    return this.enqueue(async () => {
      const list = from.at(-1);
      if (!list) return;
      to.push(await this.level.setVoxels(list));
      from.pop();
    });
  }

  private enqueue(work: () => Promise<void>): Promise<void> {
    return (this.queue = this.queue.then(work).catch(showError));
  }
}

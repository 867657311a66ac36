import { AXES, type Box, boxOf, unionBox } from '../../voxels/box.js';
import { type Chunk, chunkKey } from '../../voxels/chunk-store.js';
import type { VoxelModel } from '../../voxels/voxel-model.js';
import { type ClaimChunk, fillChunks } from '../fill-chunks.js';
import { badInput, checkBounds } from '../limits.js';
import { parseVoxFile } from './vox-file.js';
import { voxMaterials } from './vox-materials.js';
import { type Instance, transformPoint, visibleInstances } from './vox-scene.js';

// A model touches at most 9 x 9 x 9 chunks, which are numbered as slots with four bits for each axis. A voxel's address
// is `slot << 15 | index in the chunk`. It is the sum of three table entries, one for each of the voxel's coordinates.
const SLOT_SHIFT = 15;
const SLOT_COUNT = 9 << 8;
const OUTSIDE_MODEL = -(1 << 28);

const instanceBox = ({ model, transform }: Instance): Box =>
  boxOf(transform.offset, transformPoint(transform, model.size));

class Placer {
  private readonly claim: ClaimChunk;
  private readonly addresses = new Int32Array(3 * 256);
  private readonly slots = Array.from<Chunk | undefined>({ length: SLOT_COUNT });
  private readonly usedSlots: number[] = [];
  private readonly firstChunk = [0, 0, 0];

  constructor(claim: ClaimChunk) {
    this.claim = claim;
  }

  place({ model, transform: { axes, signs, offset } }: Instance): void {
    this.addresses.fill(OUTSIDE_MODEL);
    for (const axis of AXES) {
      const length = Math.min(256, model.size[axes[axis]]);
      // A mirrored voxel's low corner becomes its high one.
      const first = signs[axis] > 0 ? offset[axis] : offset[axis] - 1;
      this.firstChunk[axis] = Math.min(first, first + signs[axis] * (length - 1)) >> 5;
      for (let step = 0; step < length; step++) {
        const at = first + signs[axis] * step;
        const slot = ((at >> 5) - this.firstChunk[axis]) << (4 * axis);
        this.addresses[256 * axes[axis] + step] = ((at & 31) << (5 * axis)) | (slot << SLOT_SHIFT);
      }
    }
    this.scatter(model.voxels, model.voxels.byteLength);
    for (const slot of this.usedSlots.splice(0)) this.slots[slot] = undefined;
  }

  private scatter(source: DataView, length: number): void {
    const { addresses, slots } = this;
    for (let at = 0; at < length; at += 4) {
      const voxel = source.getInt32(at, true);
      const color = voxel >>> 24;
      if (color === 0) continue;
      const address =
        addresses[voxel & 255] + addresses[256 | ((voxel >> 8) & 255)] + addresses[512 | ((voxel >> 16) & 255)];
      if (address < 0) throw badInput("is damaged: a voxel lies outside its model's size");
      const chunk = slots[address >> SLOT_SHIFT] ?? this.fillSlot(address >> SLOT_SHIFT);
      chunk[address & 0x7fff] = color;
    }
  }

  private fillSlot(slot: number): Chunk {
    const [x, y, z] = this.firstChunk;
    this.usedSlots.push(slot);
    return (this.slots[slot] = this.claim(chunkKey(x + (slot & 15), y + ((slot >> 4) & 15), z + (slot >> 8))));
  }
}

/** Reads a MagicaVoxel file as its first frame shows it. */
export function readVox(bytes: Uint8Array): VoxelModel {
  const file = parseVoxFile(bytes);
  if (file.models.length === 0) throw badInput('is a MagicaVoxel file with no model in it');
  const instances = visibleInstances(file);
  if (instances.length > 0)
    checkBounds(
      instances.reduce((bounds, instance) => unionBox(bounds, instanceBox(instance)), instanceBox(instances[0])),
    );
  const voxels = fillChunks((claim) => {
    const placer = new Placer(claim);
    for (const instance of instances) placer.place(instance);
  });
  return { voxels, materials: voxMaterials(file) };
}

import { type Box, type Vec3, boxSize } from 'voxleaf';
import { type MaterialOverride, modelFromArray, writeVox } from 'voxleaf/bake';

/** An sRGB colour, or a material that is more than an opaque cube. Equal materials must be the same object. */
export type Block = number | (Omit<MaterialOverride, 'color'> & { color: number });

/** A block, air, or a choice between them for each voxel. */
export type Filling = Block | undefined | ((x: number, y: number, z: number) => Block | undefined);

const hexColor = (color: number): string => `#${color.toString(16).padStart(6, '0')}`;

/** The voxels of a level that is being built. All that is filled must lie within its bounds. */
export class VoxelGrid {
  private readonly origin: Vec3;
  private readonly size: Vec3;
  private readonly cells: Uint8Array;
  private readonly ids = new Map<Block, number>();

  constructor(bounds: Box) {
    this.origin = bounds.min;
    this.size = boxSize(bounds);
    this.cells = new Uint8Array(this.size[0] * this.size[1] * this.size[2]);
  }

  isAir(x: number, y: number, z: number): boolean {
    return this.cells[this.index(x, y, z)] === 0;
  }

  fill(box: Box, filling: Filling): void {
    this.paint(box, filling, true);
  }

  /** Fills around what is already there. */
  fillAir(box: Box, filling: Filling): void {
    this.paint(box, filling, false);
  }

  /** A `.vox` file of plain colours, and what a level file has to say about the other materials. */
  write(): { vox: Uint8Array; materials: Record<string, MaterialOverride> } {
    const blocks = [...this.ids.keys()];
    const palette = blocks.map((block) => (typeof block === 'number' ? block : block.color));
    const materials: Record<string, MaterialOverride> = {};
    blocks.forEach((block, index) => {
      if (typeof block !== 'number') materials[`color-${index + 1}`] = { ...block, color: hexColor(block.color) };
    });
    return { vox: writeVox(modelFromArray(this.cells, { origin: this.origin, size: this.size, palette })), materials };
  }

  private paint({ min, max }: Box, filling: Filling, overwrite: boolean): void {
    const uniform = typeof filling === 'function' ? 0 : this.idOf(filling);
    for (let z = min[2]; z < max[2]; z++)
      for (let y = min[1]; y < max[1]; y++)
        for (let x = min[0], at = this.index(x, y, z); x < max[0]; x++, at++)
          if (overwrite || this.cells[at] === 0)
            this.cells[at] = typeof filling === 'function' ? this.idOf(filling(x, y, z)) : uniform;
  }

  private idOf(block: Block | undefined): number {
    if (block === undefined) return 0;
    const id = this.ids.get(block) ?? this.ids.size + 1;
    if (id > this.ids.size) this.ids.set(block, id);
    return id;
  }

  private index(x: number, y: number, z: number): number {
    const { origin, size } = this;
    return x - origin[0] + size[0] * (y - origin[1] + size[1] * (z - origin[2]));
  }
}

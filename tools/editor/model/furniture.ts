import { type Vec3, boxContains, boxOf } from 'voxleaf';
import { modelFromFunction, writeVox } from 'voxleaf/bake';
import type { FileSet } from '../../ui/files.js';

/** The edge of a voxel of these models. */
export const FURNITURE_METRES = 0.1;

const PALETTE = [0x7a5230, 0xf2eee4, 0x9c3d3d, 0x3f6f8f, 0x4c8a45];
const [WOOD, WHITE, RED, BLUE, GREEN] = [1, 2, 3, 4, 5];

/** A colour and two corners. Later boxes cover earlier ones. */
type Part = [color: number, from: Vec3, to: Vec3];

const legs = (width: number, height: number, depth: number): Part[] =>
  [0, width - 1].flatMap((x) => [0, depth - 1].map((z): Part => [WOOD, [x, 0, z], [x + 1, height, z + 1]]));

const books = [1, 5, 9, 13].flatMap((y): Part[] => [
  [0, [1, y, 1], [11, y + 3, 4]],
  [RED, [1, y, 1], [2 + (y % 3), y + 3, 3]],
  [BLUE, [5, y, 1], [7 + (y % 5), y + 2, 3]],
]);

// oxfmt-ignore
const MODELS: Record<string, Part[]> = {
  bed: [[WOOD, [0, 0, 0], [14, 3, 21]], [WOOD, [0, 0, 0], [14, 9, 1]], [WHITE, [0, 3, 1], [14, 5, 6]], [BLUE, [0, 3, 6], [14, 5, 21]], [WHITE, [2, 5, 1], [12, 6, 4]]],
  bookcase: [[WOOD, [0, 0, 0], [12, 17, 4]], ...books],
  chair: [...legs(5, 4, 5), [RED, [0, 4, 0], [5, 5, 5]], [WOOD, [0, 4, 0], [5, 10, 1]]],
  plant: [[RED, [2, 0, 2], [5, 3, 5]], [WOOD, [3, 3, 3], [4, 7, 4]], [GREEN, [0, 7, 0], [7, 10, 7]], [GREEN, [1, 6, 1], [6, 12, 6]]],
  sofa: [[RED, [0, 0, 0], [20, 6, 8]], [RED, [0, 0, 0], [20, 8, 2]], [0, [2, 4, 2], [18, 6, 8]]],
  table: [...legs(15, 7, 9), [WOOD, [0, 7, 0], [15, 8, 9]], [WHITE, [5, 7, 0], [10, 8, 9]]],
};

export const isFurniture = (path: string): boolean => /^props\/furniture\/.*\.vox$/.test(path);

/** A few pieces of furniture as `.vox` files, for a level that has no models of its own. */
export function furnitureFiles(): FileSet {
  return new Map(
    Object.entries(MODELS).map(([name, parts]) => {
      const colorAt = (...voxel: Vec3): number =>
        parts.findLast(([, from, to]) => boxContains(boxOf(from, to), ...voxel))?.[0] ?? 0;
      const bytes = writeVox(modelFromFunction(colorAt, { size: [24, 24, 24], palette: PALETTE }));
      return [`furniture/${name}.vox`, new File([bytes], `${name}.vox`)];
    }),
  );
}

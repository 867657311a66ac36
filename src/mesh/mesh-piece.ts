import { AXES, type Box, type Vec3, vec3 } from '../voxels/box.js';
import { type Material, SIDES, occludes } from '../voxels/materials.js';
import { ExposedDetails, type Exposure } from './exposed-details.js';
import { ALONG_U, ALONG_V, FaceMerger } from './face-merger.js';
import { OccluderMerger } from './occluder-merger.js';
import { Patches } from './patches.js';
import { DETAIL, OCCLUDER, PieceGrid, SHAPED, along, coordinate, uAxis, vAxis } from './piece-grid.js';
import { type PieceMesh, TRANSLUCENT_RANGE } from './piece-mesh.js';
import * as Quad from './quads.js';
import { Seams } from './seams.js';
import { CornerShader } from './shade.js';
import { Triangulator } from './triangulator.js';
import { VERTEX_WORDS } from './vertex-format.js';

export interface MeshOptions {
  /** Use the baked light. Without it, everything is lit as by the open sky. Default true. */
  light?: boolean;
  /** Blend light across faces. Without it, each face has the light of the voxel in front of it. Default true. */
  smoothLight?: boolean;
  /** Darken corners. Default true. */
  ambientOcclusion?: boolean;
}

const BOTH_WAYS = ALONG_U | ALONG_V;

function kindOf(material: Material): number {
  if (occludes(material)) return OCCLUDER;
  return material.kind === 'air' ? 0 : DETAIL | (material.shape ? SHAPED : 0);
}

/**
 * Turns the voxels of pieces into triangles. Keep one for many pieces: it holds the working memory.
 *
 * Every face is owned by an open voxel: an occluder's by the voxel in front of it, a detail's by its own voxel. The
 * occluders keep a closed surface even behind shapes, since culling takes a shaped voxel to be open, and a camera
 * that cuts into a slab must not see through the floor under it.
 */
export class Mesher {
  private readonly options: Required<MeshOptions>;
  private readonly grid: PieceGrid;
  private readonly details: ExposedDetails;
  private readonly shader: CornerShader;
  private readonly merger: FaceMerger;
  private readonly occluders: OccluderMerger;
  private readonly triangulator: Triangulator;
  /** Where the quads of each range start. */
  private readonly quadRanges = new Int32Array(TRANSLUCENT_RANGE + 2);

  constructor(materials: readonly Material[], options: MeshOptions = {}) {
    const { light = true, smoothLight = true, ambientOcclusion = true } = options;
    this.options = { light, smoothLight, ambientOcclusion };
    this.grid = new PieceGrid(Uint8Array.from(materials, kindOf));
    const patches = new Patches(materials);
    this.details = new ExposedDetails(materials, patches);
    this.shader = new CornerShader(this.grid, smoothLight);
    this.merger = new FaceMerger(this.grid, this.shader);
    this.occluders = new OccluderMerger(this.grid, this.shader, this.merger.quads);
    this.triangulator = new Triangulator(this.grid, new Seams(this.grid, patches.cuts));
  }

  /**
   * The mesh of the faces that the voxels in `box` own, or undefined where there are none. The box lies in one chunk.
   * `voxels` and `light` are dense copies of `growBox(box, 1)`.
   */
  mesh(box: Box, voxels: Uint16Array, light?: Uint16Array): PieceMesh | undefined {
    this.grid.load(box, voxels, this.options.light ? light : undefined);
    this.merger.quads.length = 0;
    this.details.find(this.grid);
    this.mergeOpaque();
    const axes = this.mergeTranslucent();
    return this.merger.quads.length > 0 ? this.triangulate(box, axes) : undefined;
  }

  private mergeOpaque(): void {
    const { merger } = this;
    for (let side = 0; side < SIDES.length; side++) {
      const shaded = this.shader.turn(side, this.options.ambientOcclusion);
      this.occluders.merge(side, shaded);
      merger.turn(side, shaded);
      this.mergeDetails(this.details.opaque[side], BOTH_WAYS, BOTH_WAYS);
      this.quadRanges[side + 1] = merger.quads.length;
    }
  }

  /**
   * Translucent faces are drawn slab by slab, in a slab row by row, and in a row voxel by voxel. A face that lies
   * between two slabs or two rows can stretch along them and still have one place in that order. Returns the axes of
   * slabs, rows and voxels, chosen so that the most faces can.
   */
  private mergeTranslucent(): readonly number[] {
    const exposed = this.details.translucent;
    if (exposed.every(({ count }) => count === 0)) return AXES;
    const faceCount = (axis: number): number => exposed[2 * axis].count + exposed[2 * axis + 1].count;
    const axes = AXES.toSorted((a, b) => faceCount(b) - faceCount(a));
    exposed.forEach((details, side) => {
      const later = axes.slice(axes.findIndex((axis) => axis === side >> 1) + 1) as number[];
      const ways = (later.includes(uAxis(side >> 1)) ? ALONG_U : 0) | (later.includes(vAxis(side >> 1)) ? ALONG_V : 0);
      this.merger.turn(side, this.shader.turn(side, false));
      this.mergeDetails(details, 0, ways);
    });
    return axes;
  }

  /** The merger takes one face a voxel, so it gets every voxel's first patch, then every second one, and so on. */
  private mergeDetails({ points, patches, count: voxelCount }: Exposure, innerWays: number, flushWays: number): void {
    for (let layer = 0, count = voxelCount; count > 0; layer++) {
      count = 0;
      for (let index = 0; index < voxelCount; index++)
        if (layer < patches[index].length) this.merger.addPatch(count++, points[index], patches[index][layer]);
      this.merger.merge(count, innerWays, flushWays);
    }
  }

  private triangulate(box: Box, axes: readonly number[]): PieceMesh {
    const { triangulator, quadRanges } = this;
    const { quads } = this.merger;
    const ranges = new Uint32Array(TRANSLUCENT_RANGE + 2);
    const owners = ownerBounds(quads, this.grid);
    triangulator.start(box, quads);
    for (let side = 0; side < SIDES.length; side++) {
      for (let at = quadRanges[side]; at < quadRanges[side + 1]; at += Quad.QUAD_FIELDS)
        triangulator.cut(quads.values, at);
      ranges[side + 1] = triangulator.indices.length;
    }
    const places: number[] = [];
    for (let at = quadRanges[TRANSLUCENT_RANGE]; at < quads.length; at += Quad.QUAD_FIELDS) {
      const place = axes.map((axis) => placeOf(quads.values, at, axis) - 2 * owners.min[axis]);
      triangulator.cut(quads.values, at);
      while (ranges[TRANSLUCENT_RANGE] + places.length < triangulator.indices.length) places.push(...place);
    }
    ranges[TRANSLUCENT_RANGE + 1] = triangulator.indices.length;

    const { vertices, indices } = triangulator;
    // WebGL takes the index 65,535 to mean the end of a strip.
    const IndexArray = vertices.length / VERTEX_WORDS <= 0xffff ? Uint16Array : Uint32Array;
    const inLevel = (corner: Vec3): Vec3 => vec3((axis) => corner[axis] + box.min[axis] - 1);
    const mesh: PieceMesh = {
      vertices: new Uint32Array(vertices.values.subarray(0, vertices.length)),
      indices: new IndexArray(indices.values.subarray(0, indices.length)),
      ranges,
      bounds: { min: inLevel(owners.min), max: inLevel(owners.max) },
    };
    if (places.length > 0) mesh.sorting = { axes: [...axes], places: Uint8Array.from(places) };
    return mesh;
  }
}

/** Where a quad starts, in half voxels: even between two voxels, odd inside one. */
function placeOf(quads: Int32Array, at: number, axis: number): number {
  const start = coordinate(quads[at + Quad.CORNER], axis);
  const between = axis === quads[at + Quad.SIDE] >> 1 && (start & 15) === 0;
  return 2 * (start >> 4) + (between ? 0 : 1);
}

/** Around the voxels that own the quads, counting from the apron. */
function ownerBounds({ values, length }: Quad.Scratch, { kinds }: PieceGrid): Box {
  let [x0, y0, z0, x1, y1, z1] = [1023, 1023, 1023, 0, 0, 0];
  for (let at = 0; at < length; at += Quad.QUAD_FIELDS) {
    const side = values[at + Quad.SIDE];
    const axis = side >> 1;
    // The sixteenth of a voxel on the owner's side of the quad: in front for an occluder, behind for a detail.
    const ownerBelow = (side & 1) ^ (kinds[values[at + Quad.MATERIAL]] & OCCLUDER);
    const low = values[at + Quad.CORNER] - along(axis, ownerBelow);
    const high =
      low + along(uAxis(axis), values[at + Quad.WIDTH] - 1) + along(vAxis(axis), values[at + Quad.HEIGHT] - 1);
    x0 = Math.min(x0, coordinate(low, 0));
    y0 = Math.min(y0, coordinate(low, 1));
    z0 = Math.min(z0, coordinate(low, 2));
    x1 = Math.max(x1, coordinate(high, 0));
    y1 = Math.max(y1, coordinate(high, 1));
    z1 = Math.max(z1, coordinate(high, 2));
  }
  return { min: [x0 >> 4, y0 >> 4, z0 >> 4], max: [(x1 >> 4) + 1, (y1 >> 4) + 1, (z1 >> 4) + 1] };
}

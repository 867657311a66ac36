import { AXES, type Box } from '../voxels/box.js';
import { type Material, SIDES, occludes } from '../voxels/materials.js';
import { ExposedDetails } from './exposed-details.js';
import { ALONG_U, ALONG_V, FaceMerger } from './face-merger.js';
import { mergeOccluders } from './occluder-merger.js';
import { Patches } from './patches.js';
import { Kind, grid, loadGrid, ownerBounds } from './piece-grid.js';
import { type PieceMesh, TRANSLUCENT_RANGE } from './piece-mesh.js';
import { coordinate, uAxis, vAxis } from './points.js';
import { Quad } from './quads.js';
import { Scratch } from './scratch.js';
import { loadSeams } from './seams.js';
import { loadLight, turnShader } from './shade.js';
import { cutQuads, startTriangles, triangles } from './triangulator.js';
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
  if (occludes(material)) return Kind.OCCLUDER;
  return material.kind === 'air' ? 0 : Kind.DETAIL | (material.shape ? Kind.SHAPED : 0);
}

/**
 * Turns the voxels of pieces into triangles. Keep one for many pieces: it remembers what each material shows.
 *
 * Every face is owned by an open voxel: an occluder's by the voxel in front of it, a detail's by its own voxel. The
 * occluders keep a closed surface even behind shapes, since culling takes a shaped voxel to be open, and a camera
 * that cuts into a slab must not see through the floor under it.
 */
export class Mesher {
  private readonly options: Required<MeshOptions>;
  /** By material. */
  private readonly kinds: Uint8Array;
  private readonly patches: Patches;
  private readonly details: ExposedDetails;
  private readonly quads = new Scratch();
  private readonly merger = new FaceMerger(this.quads);
  /** Where the quads of each range start. */
  private readonly quadRanges = new Int32Array(TRANSLUCENT_RANGE + 2);

  constructor(materials: readonly Material[], options: MeshOptions = {}) {
    const { light = true, smoothLight = true, ambientOcclusion = true } = options;
    this.options = { light, smoothLight, ambientOcclusion };
    this.kinds = Uint8Array.from(materials, kindOf);
    this.patches = new Patches(materials);
    this.details = new ExposedDetails(materials, this.patches);
  }

  /**
   * The mesh of the faces that the voxels in `box` own, or undefined where there are none. The box lies in one chunk.
   * `voxels` and `light` are dense copies of `growBox(box, 1)`.
   */
  mesh(box: Box, voxels: Uint16Array, light?: Uint16Array): PieceMesh | undefined {
    loadGrid(box, voxels, this.kinds);
    loadLight(this.options.light ? light : undefined, this.options.smoothLight);
    this.quads.length = 0;
    this.details.find();
    this.mergeOpaque();
    const axes = grid.detailCount > 0 ? this.mergeTranslucent() : AXES;
    return this.quads.length > 0 ? this.triangulate(box, axes) : undefined;
  }

  private mergeOpaque(): void {
    const { merger, quads } = this;
    for (let side = 0; side < SIDES.length; side++) {
      const shaded = turnShader(side, this.options.ambientOcclusion);
      mergeOccluders(side, shaded, quads);
      merger.turn(side, shaded);
      merger.merge(this.details.opaque[side], BOTH_WAYS, BOTH_WAYS);
      this.quadRanges[side + 1] = quads.length;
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
      this.merger.turn(side, turnShader(side, false));
      this.merger.merge(details, 0, ways);
    });
    return axes;
  }

  private triangulate(box: Box, axes: readonly number[]): PieceMesh {
    const { quads, quadRanges } = this;
    const { vertices, indices } = triangles;
    const ranges = new Uint32Array(TRANSLUCENT_RANGE + 2);
    const bounds = ownerBounds(box.min);
    loadSeams(quads, this.patches.cuts);
    startTriangles(box);
    for (let side = 0; side < SIDES.length; side++) {
      cutQuads(quads.values, quadRanges[side], quadRanges[side + 1]);
      ranges[side + 1] = indices.length;
    }
    const places: number[] = [];
    for (let at = quadRanges[TRANSLUCENT_RANGE]; at < quads.length; at += Quad.FIELDS) {
      const place = axes.map((axis) => placeOf(quads.values, at, axis) - 2 * (bounds.min[axis] - box.min[axis] + 1));
      cutQuads(quads.values, at, at + Quad.FIELDS);
      while (ranges[TRANSLUCENT_RANGE] + places.length < indices.length) places.push(...place);
    }
    ranges[TRANSLUCENT_RANGE + 1] = indices.length;

    // WebGL takes the index 65,535 to mean the end of a strip.
    const IndexArray = vertices.length / VERTEX_WORDS <= 0xffff ? Uint16Array : Uint32Array;
    const mesh: PieceMesh = {
      vertices: new Uint32Array(vertices.values.subarray(0, vertices.length)),
      indices: new IndexArray(indices.values.subarray(0, indices.length)),
      ranges,
      bounds,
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

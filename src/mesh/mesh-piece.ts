import { AXES, type Box } from '../voxels/box.js';
import { type Material, SIDES, occludes } from '../voxels/materials.js';
import { clusterQuads, faceCount } from './cluster-quads.js';
import { ExposedDetails } from './exposed-details.js';
import { ALONG_U, ALONG_V, BOTH_WAYS, FaceMerger } from './face-merger.js';
import { Looks } from './looks.js';
import { Patches } from './patches.js';
import { Kind, grid, loadGrid } from './piece-grid.js';
import { FACE_WORDS, type PieceMesh, type PieceShape, Quad } from './piece-mesh.js';
import { uAxis, vAxis } from './points.js';
import { Scratch, Slabs } from './scratch.js';
import { loadLight, shadeQuad } from './shade-faces.js';

export interface MeshOptions {
  /** Use the baked light. Without it, everything is lit as by the open sky. Default true. */
  light?: boolean;
  /** Blend light across faces. Without it, each face has the light of the voxel in front of it. Default true. */
  smoothLight?: boolean;
  /** Darken corners. Default true. */
  ambientOcclusion?: boolean;
}

const kindOf = (material: Material): number =>
  occludes(material) ? Kind.OCCLUDER : material.kind === 'air' ? 0 : Kind.DETAIL;

/**
 * Turns the voxels of pieces into quads, and shades their faces. Keep one for many pieces: it remembers what each
 * material shows.
 *
 * Every face is owned by an open voxel: an occluder's by the voxel in front of it, a detail's by its own voxel. The
 * occluders keep a closed surface even behind shapes, since culling takes a shaped voxel to be open, and a camera
 * that cuts into a slab must not see through the floor under it.
 */
export class Mesher {
  private readonly options: Required<MeshOptions>;
  /** These two are indexed by material. */
  private readonly kinds: Uint8Array;
  private readonly colors: Int32Array;
  private readonly details: ExposedDetails;
  private readonly quads = new Scratch();
  private readonly slabs = new Slabs();
  private readonly merger: FaceMerger;

  constructor(materials: readonly Material[], options: MeshOptions = {}) {
    const { light = true, smoothLight = true, ambientOcclusion = true } = options;
    const { looks, colors } = new Looks(materials);
    const patches = new Patches(materials);
    this.options = { light, smoothLight, ambientOcclusion };
    this.kinds = Uint8Array.from(materials, kindOf);
    this.colors = colors;
    this.details = new ExposedDetails(materials, patches);
    this.merger = new FaceMerger(this.quads, patches.all, looks);
  }

  /**
   * Returns the mesh of the faces that the voxels in `box` own, or undefined if there are none. The box lies in one
   * chunk. `voxels` and `light` are dense copies of `growBox(box, 1)`.
   */
  mesh(box: Box, voxels: Uint16Array, light?: Uint16Array): PieceMesh | undefined {
    const { quads, merger, details } = this;
    this.load(box, voxels, light);
    details.find();
    quads.length = 0;
    for (let side = 0; side < SIDES.length; side++) {
      merger.mergeOccluders(side);
      if (grid.detailCount > 0) merger.mergeDetails(side, details.opaque[side], BOTH_WAYS, BOTH_WAYS);
    }
    const opaqueCount = quads.length / Quad.WORDS;
    const sortAxes = grid.detailCount > 0 ? this.mergeTranslucent() : AXES;
    if (quads.length === 0) return undefined;
    const { bounds, quads: sorted, clusters } = clusterQuads(box, quads, opaqueCount, this.slabs);
    return {
      box,
      bounds,
      quads: sorted,
      clusters,
      opaqueCount,
      sortAxes,
      faces: this.shadeLoaded(sorted, opaqueCount),
    };
  }

  /** Returns new faces for a mesh whose light has changed, but whose voxels have not. */
  shade(shape: PieceShape, voxels: Uint16Array, light?: Uint16Array): PieceMesh['faces'] {
    this.load(shape.box, voxels, light);
    return this.shadeLoaded(shape.quads, shape.opaqueCount);
  }

  private load(box: Box, voxels: Uint16Array, light: Uint16Array | undefined): void {
    loadGrid(box, voxels, this.kinds);
    loadLight(this.options.light ? light : undefined);
  }

  private shadeLoaded(quads: Int32Array, opaqueCount: number): PieceMesh['faces'] {
    const { smoothLight, ambientOcclusion } = this.options;
    const faces = this.slabs.take(Uint32Array, FACE_WORDS * faceCount(quads));
    for (let at = 0; at < quads.length; at += Quad.WORDS)
      shadeQuad(quads, at, this.colors, smoothLight, ambientOcclusion && at < Quad.WORDS * opaqueCount, faces);
    return faces;
  }

  /**
   * Translucent faces are drawn slab by slab, in a slab row by row, and in a row voxel by voxel. A face that lies
   * between two slabs or two rows can stretch along them and still have one place in that order. Returns the axes of
   * slabs, rows and voxels, chosen so that the most faces can.
   */
  private mergeTranslucent(): readonly number[] {
    const exposed = this.details.translucent;
    const facesAcross = (axis: number): number => exposed[2 * axis].count + exposed[2 * axis + 1].count;
    const axes = AXES.toSorted((a, b) => facesAcross(b) - facesAcross(a));
    exposed.forEach((details, side) => {
      const later = axes.slice(axes.findIndex((axis) => axis === side >> 1) + 1) as number[];
      const ways = (later.includes(uAxis(side >> 1)) ? ALONG_U : 0) | (later.includes(vAxis(side >> 1)) ? ALONG_V : 0);
      this.merger.mergeDetails(side, details, 0, ways);
    });
    return axes;
  }
}

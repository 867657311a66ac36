import { AXES, type Box } from '../voxels/box.js';
import { type Material, SIDES, occludes } from '../voxels/materials.js';
import { BlockModels, MODEL_SIDE } from './block-models.js';
import { clusterQuads, facesLength } from './cluster-quads.js';
import { ExposedDetails } from './exposed-details.js';
import { ALONG_U, ALONG_V, BOTH_WAYS, FaceMerger } from './face-merger.js';
import { looksOf } from './looks.js';
import { Patches } from './patches.js';
import { Kind, cellAt, grid, loadGrid, stepTo } from './piece-grid.js';
import { type PieceMesh, type PieceShape, Quad } from './piece-mesh.js';
import { along, uAxis, vAxis } from './points.js';
import { Scratch, Slabs } from './scratch.js';
import { loadLight, shadeModelQuad, shadeQuad } from './shade-faces.js';

export interface MeshOptions {
  /** Use the baked light. Without it, everything is lit as by the open sky. Default true. */
  light?: boolean;
  /** Blend light across faces. Without it, each face has the light of the voxel in front of it. Default true. */
  smoothLight?: boolean;
  /** Darken corners. Default true. */
  ambientOcclusion?: boolean;
}

const ONE_VOXEL = along(0, 16) + along(1, 16) + along(2, 16);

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
  /** These are indexed by material. The second gives the look of the fluid in its voxel. */
  private readonly kinds: Uint8Array;
  private readonly fluidLooks: Uint16Array;
  private readonly models: BlockModels;
  private readonly details: ExposedDetails;
  private readonly quads = new Scratch();
  private readonly slabs = new Slabs();
  private readonly merger: FaceMerger;

  constructor(
    private readonly materials: readonly Material[],
    options: MeshOptions = {},
  ) {
    const { light = true, smoothLight = true, ambientOcclusion = true } = options;
    const looks = looksOf(materials);
    const patches = new Patches(materials);
    this.options = { light, smoothLight, ambientOcclusion };
    this.kinds = Uint8Array.from(materials, kindOf);
    this.details = new ExposedDetails(materials, patches);
    this.fluidLooks = this.details.fluids.map((fluid) => looks[fluid]);
    this.models = new BlockModels(materials);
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
    this.addModels(false);
    const opaqueCount = quads.length / Quad.WORDS;
    this.addModels(true);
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
    const faces = this.slabs.take(Int32Array, facesLength(quads));
    const { fluids } = this.details;
    for (let at = 0; at < quads.length; at += Quad.WORDS) {
      const look = quads[at + Quad.STYLE] >> 3;
      if ((quads[at + Quad.STYLE] & 7) === MODEL_SIDE) shadeModelQuad(quads, at, faces);
      else if (at < Quad.WORDS * opaqueCount) shadeQuad(quads, at, smoothLight, ambientOcclusion, undefined, faces);
      else shadeQuad(quads, at, smoothLight, false, fluids[look] === look ? fluids : undefined, faces);
    }
    return faces;
  }

  /** Adds the quads of the translucent models, or of the others, except those that a neighbour hides. */
  private addModels(translucent: boolean): void {
    const { quads, materials, models } = this;
    for (const point of this.details.modelled) {
      const cell = cellAt(point);
      const material = grid.voxels[cell];
      if ((materials[material].kind === 'translucent') !== translucent) continue;
      for (let index = models.firsts[material]; index < models.firsts[material + 1]; index++) {
        const { cull } = models.quads[index];
        const next = cull === undefined ? cell : cell + stepTo(cull);
        const isJoined = translucent && next !== cell && materials[grid.voxels[next]].name === materials[material].name;
        if (isJoined || grid.kinds[next] === Kind.OCCLUDER) continue;
        const values = quads.reserve(Quad.WORDS);
        values[quads.length + Quad.LOW] = point;
        values[quads.length + Quad.HIGH] = point + ONE_VOXEL;
        values[quads.length + Quad.STYLE] = (index << 3) | MODEL_SIDE;
        quads.length += Quad.WORDS;
      }
    }
  }

  /**
   * Translucent faces are drawn slab by slab, in a slab row by row, and in a row voxel by voxel. A face that lies
   * between two slabs or two rows can stretch along them and still have one place in that order. Returns the axes of
   * slabs, rows and voxels, chosen so that the most faces can.
   */
  private mergeTranslucent(): readonly number[] {
    const { translucent: exposed, fluid } = this.details;
    const facesOn = (side: number): number => exposed[side].count + fluid[side].count;
    const facesAcross = (axis: number): number => facesOn(2 * axis) + facesOn(2 * axis + 1);
    const axes = AXES.toSorted((a, b) => facesAcross(b) - facesAcross(a));
    exposed.forEach((details, side) => {
      const later = axes.slice(axes.findIndex((axis) => axis === side >> 1) + 1) as number[];
      const ways = (later.includes(uAxis(side >> 1)) ? ALONG_U : 0) | (later.includes(vAxis(side >> 1)) ? ALONG_V : 0);
      this.merger.mergeDetails(side, details, 0, ways);
      this.merger.mergeDetails(side, fluid[side], 0, ways, this.fluidLooks);
    });
    return axes;
  }
}

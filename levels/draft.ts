import { type Matrix4, Vector3 } from 'three';
import { type Box, type Vec3, vec3, voxelBox } from 'voxleaf';
import { type LevelFile, formatLevelFile } from 'voxleaf/bake';
import { writeGlb } from './modelling/glb.js';
import type { Model } from './modelling/model.js';
import { poseMatrix } from './modelling/modeller.js';
import { type Block, VoxelGrid } from './voxel-grid.js';

/** The bytes of a level's files, by their paths from its folder. */
export type LevelFiles = Map<string, Uint8Array>;

export interface Placement {
  model: Model;
  /** In voxels. */
  position: Vec3;
  /** Degrees about +Y. */
  yaw?: number;
  /** Of the model's own size. */
  scale?: Vec3 | number;
  alwaysDrawn?: boolean;
}

type Lists = Required<Pick<LevelFile, 'leaves' | 'doors' | 'props' | 'lights' | 'entities' | 'tour'>>;

/** Sits inside a lamp's model, where it gives baked light and is neither seen nor felt. */
const LAMPLIGHT: Block = { color: 0xffe0b0, emissive: 15, shape: [], solid: false };

const rounded = (vector: Vec3): Vec3 => vec3((axis) => Math.round(vector[axis] * 1000) / 1000);

const pathOf = (model: Model, suffix = ''): string => `models/${model.name}${suffix}.glb`;

/** A level that is being built. */
export class Draft {
  readonly voxels: VoxelGrid;
  readonly lists: Lists = { leaves: [], doors: [], props: [], lights: [], entities: [], tour: [] };
  private readonly voxelsPerMetre: number;
  private readonly models = new Set<Model>();

  constructor(bounds: Box, voxelsPerMetre: number) {
    this.voxels = new VoxelGrid(bounds);
    this.voxelsPerMetre = voxelsPerMetre;
  }

  /** Has a model's file written, and returns its path. */
  use(model: Model): string {
    this.models.add(model);
    return pathOf(model);
  }

  place(placement: Placement): void {
    const { model, position, yaw = 0, alwaysDrawn } = placement;
    const { collides, lod, lamps = [] } = model.options;
    const scale = rounded(this.scaleOf(placement));
    this.lists.props.push({
      model: this.use(model),
      position: rounded(position),
      rotation: yaw % 360 === 0 ? undefined : [0, yaw % 360, 0],
      scale: new Set(scale).size === 1 ? scale[0] : scale,
      alwaysDrawn,
      collides,
      lods: lod && [
        { distance: lod.distance * scale[1], ratio: lod.ratio, model: lod.ratio ? undefined : pathOf(model, '-far') },
      ],
    });
    for (const lamp of lamps) this.lightUp(this.pointOf(placement, lamp));
  }

  lightUp(point: Vec3): void {
    this.voxels.fillAir(voxelBox(...vec3((axis) => Math.floor(point[axis]))), LAMPLIGHT);
  }

  /** Where a point of a model comes to lie. */
  pointOf(placement: Placement, point: Vec3): Vec3 {
    return rounded(new Vector3(...point).applyMatrix4(this.matrixOf(placement)).toArray());
  }

  boundsOf(placement: Placement): Box {
    const { min, max } = placement.model.bounds.clone().applyMatrix4(this.matrixOf(placement));
    return { min: min.toArray(), max: max.toArray() };
  }

  async write(name: string, settings: Pick<LevelFile, 'start' | 'sky' | 'fog'>): Promise<LevelFiles> {
    const { vox, materials } = this.voxels.write();
    const text = formatLevelFile({ version: 1, voxels: `${name}.vox`, materials, ...settings, ...this.lists });
    const files: LevelFiles = new Map([[`${name}.vox`, vox]]);
    files.set(`${name}.level.json`, new TextEncoder().encode(text));
    for (const model of this.models) {
      const { lod } = model.options;
      files.set(pathOf(model), await writeGlb(model.name, model.surfaces));
      if (lod && !lod.ratio) files.set(pathOf(model, '-far'), await writeGlb(model.name, model.build(true)));
    }
    return files;
  }

  private scaleOf({ scale = 1 }: Placement): Vec3 {
    return vec3((axis) => this.voxelsPerMetre * (typeof scale === 'number' ? scale : scale[axis]));
  }

  private matrixOf(placement: Placement): Matrix4 {
    return poseMatrix({ at: placement.position, turn: [0, placement.yaw ?? 0, 0], scale: this.scaleOf(placement) });
  }
}

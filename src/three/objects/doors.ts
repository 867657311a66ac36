import { type Layers, MeshLambertMaterial } from 'three';
import type { Level } from '../../level/level.js';
import { centreVoxel } from '../../light/body-light.js';
import { type Door, doorMotion } from '../../pack/content.js';
import type { Streamer } from '../../stream/streamer.js';
import type { VisibleLeaves } from '../../stream/visible-leaves.js';
import { type Box, boxSize, boxesOverlap, growBox } from '../../voxels/box.js';
import { CulledGroup } from '../adapter/culled-group.js';
import type { Furnishings } from '../furnish/furnishings.js';
import type { PropHandle } from '../furnish/handles.js';
import { SpatialIndex } from '../furnish/spatial-index.js';
import type { VoxelMaterials } from '../material/voxel-materials.js';
import { DoorMesh } from './door-mesh.js';
import type { ObjectCulling } from './object-culling.js';

/** In a level with more doors than this, only those that touch a resident leaf have a mesh. */
const FEW_DOORS = 1000;

export interface DoorsHost {
  readonly level: Level;
  readonly streamer: Streamer;
  readonly culling: ObjectCulling;
  readonly materials: VoxelMaterials;
  readonly layers: Layers;
  readonly furnishings: Furnishings;
  onError(error: unknown): void;
}

/** Holds the doors' meshes, each named after its door, and keeps them in step with the level. */
export class Doors extends CulledGroup {
  override name = 'doors';
  private readonly stops: (() => void)[];
  private readonly shown = new Map<Door, { mesh: DoorMesh; model?: PropHandle; releases: (() => void)[] }>();
  /** Holds each mesh by a box around all the places that its panel can move to. */
  private readonly index: SpatialIndex<DoorMesh>;
  private readonly materials = new Map<number, MeshLambertMaterial>();
  /** The light that the bake found in each doorway. It holds until an edit comes near. */
  private readonly bakedLight: Map<Door, number | undefined>;
  private readonly unfitted = new Set<Door>();
  private readonly relighting = new Set<Promise<void>>();

  constructor(private readonly host: DoorsHost) {
    super();
    const { level, streamer, layers } = host;
    const { doors, bakedLight } = level.content;
    const followLeaf = ({ leaf, isRoot }: { leaf: number; isRoot: boolean }): void => {
      if (isRoot) this.follow(level.doorsIn(growBox(level.tree.box(leaf), 1)));
    };
    this.layers = layers;
    this.index = new SpatialIndex(level.tree);
    this.bakedLight = new Map(doors.map((door, at) => [door, bakedLight.doors[at]]));
    this.stops = [
      level.on('doorchange', ({ before, after }) => this.follow([...before, ...after])),
      level.on('change', ({ box }) => this.relight(box)),
      streamer.on('load', followLeaf),
      streamer.on('unload', followLeaf),
      streamer.doors.on('move', (door) => this.move(door)),
    ];
    if (level.doorCount <= FEW_DOORS) this.follow(level.doorsIn());
  }

  /** Fits the models that have loaded to their doorways. */
  update(): void {
    for (const door of this.unfitted) if (!this.shown.get(door)!.model!.modelBounds.isEmpty()) this.move(door);
  }

  /** Call this as a pass begins. The renderer then visits only the doors near what it sees. */
  render(visible: VisibleLeaves): void {
    this.drawOnly(this.index.collect(visible, []));
  }

  /** Resolves when every mesh has its light. */
  async ready(): Promise<void> {
    this.update();
    await Promise.all(this.relighting);
  }

  override dispose(): void {
    for (const stop of this.stops) stop();
    for (const door of this.shown.keys()) this.hide(door);
    for (const material of this.materials.values()) material.dispose();
    super.dispose();
  }

  private follow(doors: readonly Door[]): void {
    const { level, streamer } = this.host;
    for (const door of doors) {
      const isWanted = level.hasDoor(door) && (level.doorCount <= FEW_DOORS || streamer.touchesResident(door));
      if (!isWanted) this.hide(door);
      else if (!this.shown.has(door)) this.show(door);
    }
  }

  private show(door: Door): void {
    const mesh = new DoorMesh(door, this.materialOf(door.color));
    const releases = mesh.parts.map((part) => {
      part.layers = this.layers;
      return this.host.culling.cull(part);
    });
    this.shown.set(door, { mesh, model: this.addModel(mesh), releases });
    this.index.set(mesh, growBox(door, doorMotion(door) ? Math.max(...boxSize(door)) : 1));
    this.add(mesh);
    this.move(door);
    this.findLight(mesh);
  }

  private hide(door: Door): void {
    const shown = this.shown.get(door);
    if (!shown) return;
    this.shown.delete(door);
    this.unfitted.delete(door);
    shown.model?.remove();
    for (const release of shown.releases) release();
    for (const { geometry } of shown.mesh.parts) geometry.dispose();
    this.index.delete(shown.mesh);
    this.remove(shown.mesh);
  }

  /** A model has no size until it has loaded and been fitted to the doorway. */
  private addModel({ door, position }: DoorMesh): PropHandle | undefined {
    if (!door.model) return undefined;
    this.unfitted.add(door);
    const { model, name } = door;
    const options = { model, name, position, scale: 1e-6, anchor: door, collides: false, animation: false as const };
    return this.host.furnishings.addProp(options);
  }

  private move(door: Door): void {
    const { mesh, model } = this.shown.get(door) ?? {};
    mesh?.setOpenness(this.host.streamer.doors.opennessOf(door));
    mesh?.updateMatrixWorld(true);
    if (!mesh || !model || model.modelBounds.isEmpty()) return;
    this.unfitted.delete(door);
    model.setMatrix(mesh.modelMatrix(model.modelBounds));
  }

  private findLight(mesh: DoorMesh): void {
    const { level } = this.host;
    const centre = centreVoxel(mesh.door);
    const baked = level.isEdited(centre) ? undefined : this.bakedLight.get(mesh.door);
    if (baked !== undefined) return mesh.setLight(baked);
    const hold = level.hold(centre);
    const done = hold.ready
      .then(
        () => mesh.setLight(level.readLight(centre)[0]),
        (error: unknown) => this.host.onError(error),
      )
      .finally(() => {
        hold.release();
        this.relighting.delete(done);
      });
    this.relighting.add(done);
  }

  /** The box must be loaded. */
  private relight(box: Box): void {
    const { level } = this.host;
    for (const door of level.doorsIn(box)) {
      const centre = centreVoxel(door);
      if (boxesOverlap(box, centre)) this.shown.get(door)?.mesh.setLight(level.readLight(centre)[0]);
    }
  }

  private materialOf(color: number): MeshLambertMaterial {
    let material = this.materials.get(color);
    if (!material) {
      this.materials.set(color, (material = new MeshLambertMaterial({ color, vertexColors: true })));
      this.host.materials.addBakedLight(material);
    }
    return material;
  }
}

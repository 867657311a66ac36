import { BoxGeometry, BufferAttribute, Group, Mesh, MeshLambertMaterial } from 'three';
import type { Level } from '../../level/level.js';
import { centreVoxel } from '../../light/body-light.js';
import { writeLightBytes } from '../../light/light-value.js';
import type { Door } from '../../pack/content.js';
import { type Box, type Vec3, boxSize, boxesOverlap, vec3 } from '../../voxels/box.js';
import type { VoxelMaterials } from '../material/voxel-materials.js';
import type { Streamer } from '../stream/streamer.js';
import type { GameObjects } from './game-objects.js';

type DoorMesh = Mesh<BoxGeometry, MeshLambertMaterial>;

export const doorCentre = ({ min, max }: Box): Vec3 => vec3((axis) => (min[axis] + max[axis]) / 2);

/** A mesh for each door, named after it and visible while it is closed. It fills the box that stops sight. */
export class Doors extends Group {
  override name = 'doors';
  private readonly level: Level;
  private readonly stops: (() => void)[];
  private readonly meshes = new Map<string, DoorMesh>();
  private readonly materials = new Map<number, MeshLambertMaterial>();

  constructor(
    { level, residency }: Streamer,
    private readonly voxelMaterials: VoxelMaterials,
    objects: GameObjects,
  ) {
    super();
    this.level = level;
    const { doors, bakedLight } = level.content;
    this.stops = [
      level.on('door', ({ name }) => this.show(name)),
      level.on('change', ({ box }) => this.lightWithin(box)),
      residency.on('load', ({ box }) => box && (!bakedLight || level.isEdited(box)) && this.lightWithin(box)),
    ];
    for (const [at, door] of doors.entries()) {
      const mesh = this.createMesh(door);
      setLight(mesh, bakedLight?.doors[at] ?? 0);
      this.meshes.set(door.name, mesh);
      this.add(mesh);
      objects.cull(mesh);
      this.show(door.name);
    }
  }

  override dispose(): void {
    for (const stop of this.stops) stop();
    for (const { geometry } of this.meshes.values()) geometry.dispose();
    for (const material of this.materials.values()) material.dispose();
    super.dispose();
  }

  private show(name: string): void {
    const mesh = this.meshes.get(name);
    if (mesh) mesh.visible = !this.level.isDoorOpen(name);
  }

  /** Gives the doors in a box, which must be loaded, the light of their doorways. */
  private lightWithin(box: Box): void {
    for (const door of this.level.content.doors) {
      const centre = centreVoxel(door);
      if (boxesOverlap(box, centre)) setLight(this.meshes.get(door.name)!, this.level.readLight(centre)[0]);
    }
  }

  private createMesh(door: Door): DoorMesh {
    let material = this.materials.get(door.color);
    if (!material) {
      this.materials.set(door.color, (material = new MeshLambertMaterial({ color: door.color })));
      this.voxelMaterials.addBakedLight(material);
    }
    const geometry = new BoxGeometry(...boxSize(door));
    const light = new Uint8Array(4 * geometry.getAttribute('position').count);
    const mesh = new Mesh(geometry.setAttribute('bakedLight', new BufferAttribute(light, 4, true)), material);
    mesh.name = door.name;
    mesh.castShadow = mesh.receiveShadow = true;
    mesh.position.set(...doorCentre(door));
    mesh.updateMatrix();
    mesh.matrixAutoUpdate = false;
    return mesh;
  }
}

function setLight({ geometry }: DoorMesh, light: number): void {
  const baked = geometry.getAttribute('bakedLight');
  for (let vertex = 0; vertex < baked.count; vertex++) writeLightBytes(light, baked.array, 4 * vertex);
  baked.needsUpdate = true;
}

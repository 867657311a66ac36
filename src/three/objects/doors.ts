import { BoxGeometry, BufferAttribute, Group, Mesh, MeshLambertMaterial } from 'three';
import type { Level } from '../../level/level.js';
import { MAX_LIGHT } from '../../light/light-value.js';
import type { Door } from '../../pack/content.js';
import { type Box, type Vec3, boxContains, boxSize, vec3 } from '../../voxels/box.js';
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
    this.stops = [
      level.on('door', ({ name }) => this.show(name)),
      level.on('change', ({ box }) => this.lightWithin(box)),
      residency.on('load', ({ box }) => box && this.lightWithin(box)),
    ];
    for (const door of level.content.doors) {
      const mesh = this.createMesh(door);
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

  /** Gives the doors in a box, which must be loaded, the baked light of their doorways. */
  private lightWithin(box: Box): void {
    for (const { position, geometry } of this.meshes.values()) {
      const { x, y, z } = position;
      const light = boxContains(box, x, y, z) && this.level.lightAt(x, y, z);
      if (!light) continue;
      const baked = geometry.getAttribute('bakedLight');
      for (let vertex = 0; vertex < baked.count; vertex++)
        baked.setXYZW(
          vertex,
          light.red / MAX_LIGHT,
          light.green / MAX_LIGHT,
          light.blue / MAX_LIGHT,
          light.sky / MAX_LIGHT,
        );
      baked.needsUpdate = true;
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

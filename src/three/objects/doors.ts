import { BoxGeometry, BufferAttribute, Group, type Layers, Mesh, MeshLambertMaterial } from 'three';
import type { Level } from '../../level/level.js';
import { centreVoxel } from '../../light/body-light.js';
import { writeLightBytes } from '../../light/light-value.js';
import type { Door } from '../../pack/content.js';
import { type Box, boxSize, boxesOverlap, vec3 } from '../../voxels/box.js';
import type { VoxelMaterials } from '../material/voxel-materials.js';

type DoorMesh = Mesh<BoxGeometry, MeshLambertMaterial>;

/** Holds a mesh for each door, which is named after it, fills its box, and is visible while it is closed. */
export class Doors extends Group {
  override name = 'doors';
  declare children: DoorMesh[];
  private readonly stops: (() => void)[];
  private readonly meshes = new Map<Door, DoorMesh>();
  private readonly materials = new Map<number, MeshLambertMaterial>();

  constructor(
    private readonly level: Level,
    private readonly voxelMaterials: VoxelMaterials,
    layers: Layers,
  ) {
    super();
    const { doors, bakedLight } = level.content;
    this.layers = layers;
    this.stops = [level.on('door', ({ name }) => this.show(name)), level.on('change', ({ box }) => this.relight(box))];
    for (const [at, door] of doors.entries()) {
      const mesh = this.createMesh(door);
      setLight(mesh, bakedLight.doors[at]);
      this.meshes.set(door, mesh);
      this.add(mesh);
    }
  }

  /** Gives the doors in a box the light of their doorways. The box must be loaded. */
  relight(box: Box): void {
    for (const [door, mesh] of this.meshes) {
      const centre = centreVoxel(door);
      if (boxesOverlap(box, centre)) setLight(mesh, this.level.readLight(centre)[0]);
    }
  }

  override dispose(): void {
    for (const stop of this.stops) stop();
    for (const { geometry } of this.meshes.values()) geometry.dispose();
    for (const material of this.materials.values()) material.dispose();
    super.dispose();
  }

  /** Doors that share a name move together. */
  private show(name: string): void {
    for (const [door, mesh] of this.meshes) if (door.name === name) mesh.visible = !this.level.isDoorOpen(name);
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
    mesh.layers = this.layers;
    mesh.visible = !this.level.isDoorOpen(door.name);
    mesh.castShadow = mesh.receiveShadow = true;
    mesh.position.set(...vec3((axis) => (door.min[axis] + door.max[axis]) / 2));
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

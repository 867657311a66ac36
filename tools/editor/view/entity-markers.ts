import { Color, InstancedMesh, Matrix4, MeshBasicMaterial, OctahedronGeometry } from 'three';
import type { Entity } from 'voxleaf';
import type { VoxelWorld } from 'voxleaf/three';

const [AWAKE, ASLEEP] = [new Color(0x4fd98a), new Color(0x8a6fd0)];
/** A marker's smallest width, in body heights. */
const SMALLEST = 0.2;

/** Marks a world's entities, through walls too. Those that are awake are green, and those that are asleep are purple. */
export class EntityMarkers extends InstancedMesh<OctahedronGeometry, MeshBasicMaterial> {
  constructor(world: VoxelWorld) {
    const { entities, start } = world.level.content;
    const material = new MeshBasicMaterial({ transparent: true, opacity: 0.8, depthTest: false, fog: false });
    super(new OctahedronGeometry(0.5), material, entities.length);
    this.visible = entities.length > 0;
    const indices = new Map([...world.furnishings.entities.keys()].map((entity, index) => [entity, index]));
    const paint = (entity: Entity, color: Color): void => {
      this.setColorAt(indices.get(entity)!, color);
      this.instanceColor!.needsUpdate = true;
    };
    for (const [entity, index] of indices) {
      const [x, y, z] = entity.size.map((edge) => Math.max(edge, SMALLEST * start.height));
      this.setMatrixAt(index, new Matrix4().makeScale(x, y, z).setPosition(...entity.position));
      paint(entity, world.furnishings.awake.has(entity) ? AWAKE : ASLEEP);
    }
    world.furnishings.on('wake', (entity) => paint(entity, AWAKE));
    world.furnishings.on('sleep', (entity) => paint(entity, ASLEEP));
  }

  override dispose(): void {
    super.dispose();
    this.geometry.dispose();
    this.material.dispose();
  }
}

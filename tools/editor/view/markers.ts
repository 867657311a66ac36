import {
  BoxGeometry,
  type BufferGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  Group,
  InstancedMesh,
  type Material,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  OctahedronGeometry,
  SphereGeometry,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { boxSize, growBox } from 'voxleaf';
import { centreOf } from '../model/items.js';
import type { Pickable } from './pickables.js';

/** Each of these geometries fills a unit box. */
const LOOKS: Record<string, [BufferGeometry, Material]> = {
  doors: [new BoxGeometry(), new MeshLambertMaterial()],
  lights: [new OctahedronGeometry(0.7), new MeshLambertMaterial({ emissive: 0x554820 })],
  entities: [new BoxGeometry(), new MeshBasicMaterial({ transparent: true, opacity: 0.5, depthWrite: false })],
};

/** A pawn of height 1, on an arrow along -Z. */
const PAWN = mergeGeometries([
  new CylinderGeometry(0.07, 0.17, 0.72).translate(0, 0.36, 0),
  new SphereGeometry(0.15, 16, 8).translate(0, 0.85, 0),
  new ConeGeometry(0.16, 0.36, 4)
    .rotateX(-Math.PI / 2)
    .scale(1, 0.3, 1)
    .translate(0, 0.06, -0.4),
]);

const matrix = new Matrix4();
const color = new Color();

/** Doors, lights, entities and the start, as simple solids. */
export class Markers extends Group {
  private readonly pawn = new Mesh(PAWN, new MeshLambertMaterial());

  show(objects: Pickable[], yaw: number): void {
    const ofKind = (kind: string): Pickable[] => objects.filter(({ selection }) => selection.kind === kind);
    for (const child of this.children) if (child instanceof InstancedMesh) child.dispose();
    this.clear().add(...Object.keys(LOOKS).map((kind) => batchOf(kind, ofKind(kind))));
    for (const { box, color: hex = 0 } of ofKind('start')) {
      this.pawn.position.fromArray(centreOf(box)).setY(box.min[1]);
      this.pawn.scale.setScalar(boxSize(box)[1]);
      this.pawn.rotation.y = (yaw * Math.PI) / 180;
      this.pawn.material.color.setHex(hex);
      this.add(this.pawn);
    }
  }
}

function batchOf(kind: string, objects: Pickable[]): InstancedMesh {
  const batch = new InstancedMesh(...LOOKS[kind], objects.length);
  batch.visible = objects.length > 0;
  objects.forEach(({ box, color: hex = 0 }, at) => {
    // The marker is a little larger than its box, or a door would z-fight with its frame.
    batch.setMatrixAt(at, matrix.makeScale(...boxSize(growBox(box, 0.02))).setPosition(...centreOf(box)));
    batch.setColorAt(at, color.setHex(hex));
  });
  return batch;
}

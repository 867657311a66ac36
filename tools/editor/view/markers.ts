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
import type { Thing, Things } from './things.js';

type Marked = 'doors' | 'lights' | 'entities';

/** Each of these geometries fills a unit box. */
const LOOKS: Record<Marked, [BufferGeometry, Material]> = {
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

  show(things: Things, yaw: number): void {
    for (const child of this.children) if (child instanceof InstancedMesh) child.dispose();
    this.clear();
    for (const kind of ['doors', 'lights', 'entities'] as const)
      if (things[kind].length > 0) this.add(batchOf(kind, things[kind]));
    for (const { box, color: hex } of things.start) {
      this.pawn.position.fromArray(centreOf(box)).setY(box.min[1]);
      this.pawn.scale.setScalar(boxSize(box)[1]);
      this.pawn.rotation.y = (yaw * Math.PI) / 180;
      this.pawn.material.color.setHex(hex);
      this.add(this.pawn);
    }
  }
}

function batchOf(kind: Marked, things: Thing[]): InstancedMesh {
  const batch = new InstancedMesh(...LOOKS[kind], things.length);
  things.forEach(({ box, color: hex }, at) => {
    // A door would otherwise flicker against its frame.
    batch.setMatrixAt(at, matrix.makeScale(...boxSize(growBox(box, 0.02))).setPosition(...centreOf(box)));
    batch.setColorAt(at, color.setHex(hex));
  });
  return batch;
}

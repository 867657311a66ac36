import { LRUCache } from 'lru-cache';
import {
  type Box3,
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  type Material,
  MathUtils,
  Matrix4,
  Mesh,
  Sphere,
  Vector3,
} from 'three';
import { writeLightBytes } from '../../light/light-value.js';
import { type Door, doorMotion, doorOccludes } from '../../pack/content.js';
import { AXES, type Vec3, boxSize, vec3 } from '../../voxels/box.js';

/** The thickness of a frame, as a share of the shorter side of the doorway. */
const FRAME_SHARE = 0.04;

/** A box of a door's geometry: its centre, its size, and a factor on the door's colour. */
type Board = [centre: Vec3, size: Vec3, shade: number];

type Shape = { index: Uint16Array } & Record<'position' | 'normal' | 'color', Float32Array>;

const UNIT_BOX = new BoxGeometry();

const shapes = new LRUCache<string, Shape, Board[]>({
  max: 64,
  memoMethod: (_key, _stale, { context }) => shapeOf(context),
});

/**
 * Draws one door. A door with no motion fills its box. Any other is a frame that lines the doorway, with a panel as its
 * child. Either way no ray gets through the box while the door is shut, whatever its model looks like.
 *
 * In a moving door's own space, x runs across the doorway away from the hinge, y is up, and z goes through it.
 */
export class DoorMesh extends Mesh<BufferGeometry, Material> {
  readonly panel: Mesh<BufferGeometry, Material> | undefined;
  /** The size of the opening inside the frame, and the depth of the doorway. */
  private readonly opening = new Vector3();
  /** Points from the middle of the opening to the middle of the edge that the panel is hinged on or slides towards. */
  private readonly toEdge = new Vector3();

  constructor(
    readonly door: Door,
    material: Material,
  ) {
    super(undefined, material);
    this.name = door.name;
    this.position.set(...vec3((axis) => (door.min[axis] + door.max[axis]) / 2));
    if (doorMotion(door)) {
      const size = this.faceDoorway();
      const frame = FRAME_SHARE * Math.min(size[0], size[1]);
      this.opening.set(size[0] - 2 * frame, size[1] - 2 * frame, size[2]);
      this.toEdge.multiply(this.opening).divideScalar(2);
      this.geometry = geometryOf(frameBoards(size, frame));
      this.panel = new Mesh(geometryOf(panelBoards(door, this.opening, frame)), material);
      // A shut panel lies inside occluding voxels, so it is culled by a sphere that reaches out of them.
      this.panel.geometry.boundingSphere = new Sphere(new Vector3(), 0.51 * Math.hypot(...size));
      this.add(this.panel);
    } else this.geometry = geometryOf([[[0, 0, 0], boxSize(door), 1]]);
    this.updateMatrix();
    for (const part of this.parts) {
      part.name = door.name;
      part.castShadow = part.receiveShadow = true;
      part.matrixAutoUpdate = false;
    }
  }

  get parts(): Mesh<BufferGeometry, Material>[] {
    return this.panel ? [this, this.panel] : [this];
  }

  /** Takes 0 for shut, and 1 for wide open. */
  setOpenness(openness: number): void {
    const { panel, toEdge, door } = this;
    if (!panel) {
      this.visible = openness === 0;
      return;
    }
    const eased = MathUtils.smoothstep(openness, 0, 1);
    const moved = toEdge.clone();
    if (doorMotion(door) === 'slide') moved.multiplyScalar(2 * eased);
    else {
      const axis = new Vector3(toEdge.y, -toEdge.x, 0).normalize();
      panel.quaternion.setFromAxisAngle(axis, eased * (door.angle ?? 90) * MathUtils.DEG2RAD);
      moved.sub(toEdge.clone().applyQuaternion(panel.quaternion));
    }
    panel.position.copy(moved);
    panel.updateMatrix();
  }

  /** Returns the matrix that stretches a model with these bounds over the panel, in the level's coordinates. */
  modelMatrix(bounds: Box3): Matrix4 {
    const size = bounds.getSize(new Vector3());
    // A model that is modelled facing x is turned to face z.
    const isTurned = size.z > size.x;
    const widthScale = this.opening.x / Math.max(size.x, size.z);
    return this.matrix
      .clone()
      .multiply(this.panel!.matrix)
      .scale(new Vector3(widthScale, this.opening.y / size.y, widthScale))
      .multiply(new Matrix4().makeRotationY(isTurned ? Math.PI / 2 : 0))
      .multiply(new Matrix4().makeTranslation(bounds.getCenter(new Vector3()).negate()));
  }

  setLight(light: number): void {
    for (const { geometry } of this.parts) {
      const baked = geometry.getAttribute('bakedLight');
      for (let vertex = 0; vertex < baked.count; vertex++) writeLightBytes(light, baked.array, 4 * vertex);
      baked.needsUpdate = true;
    }
  }

  /** Turns the mesh so that z goes through the doorway, sets the direction of `toEdge`, and returns the box's size. */
  private faceDoorway(): Vec3 {
    const { edge } = this.door;
    const size = boxSize(this.door);
    const edgeAxis = edge ? 'xyz'.indexOf(edge[1]) : -1;
    const edgeSign = edge?.[0] === '+' ? 1 : -1;
    const [through] = [2, 0, 1].filter((axis) => axis !== edgeAxis).sort((a, b) => size[a] - size[b]);
    const up = through !== 1 ? 1 : edgeAxis === 2 ? 0 : 2;
    const across = AXES.find((axis) => axis !== through && axis !== up)!;
    const x = new Vector3().setComponent(across, edgeAxis === across ? -edgeSign : 1);
    const y = new Vector3().setComponent(up, 1);
    this.quaternion.setFromRotationMatrix(new Matrix4().makeBasis(x, y, x.clone().cross(y)));
    if (edgeAxis === up) this.toEdge.y = edgeSign;
    else this.toEdge.x = -1;
    return [size[across], size[up], size[through]];
  }
}

function frameBoards([width, height, depth]: Vec3, frame: number): Board[] {
  return [-1, 1].flatMap((side): Board[] => [
    [[(side * (width - frame)) / 2, 0, 0], [frame, height, depth], 0.6],
    [[0, (side * (height - frame)) / 2, 0], [width - 2 * frame, frame, depth], 0.6],
  ]);
}

/** A model has only a thin sheet inside it. Without one, rails and stiles hold two sunken panels, or bars for a gate. */
function panelBoards(door: Door, { x: width, y: height, z: depth }: Vector3, frame: number): Board[] {
  const thickness = Math.min(1.5 * frame, depth / 2);
  const sheet = (share: number): Board[] =>
    doorOccludes(door) ? [[[0, 0, 0], [width + frame / 4, height + frame / 4, share * thickness], 0.7]] : [];
  if (door.model) return sheet(0.02);
  const rail = 3 * frame;
  const bars = doorOccludes(door) ? [] : [-0.25, 0, 0.25];
  const alongHeight = (share: number): number => share * (height - rail);
  return [
    ...sheet(0.4),
    ...[-0.5, 0.5].map((side): Board => [[side * (width - rail), 0, 0], [rail, height, thickness], 1]),
    ...[-0.5, -0.08, 0.5].map((at): Board => [[0, alongHeight(at), 0], [width - 2 * rail, rail, thickness], 0.9]),
    ...bars.map((at): Board => [[at * (width - rail), 0, 0], [frame, height - rail, thickness / 2], 0.7]),
    [[(width - rail) / 2, alongHeight(-0.08), 0], [frame, frame, 2.5 * thickness], 3],
  ];
}

/** Each door has its own light and its own buffers on the GPU, and shares its other arrays with doors of its shape. */
function geometryOf(boards: Board[]): BufferGeometry {
  const { index, ...vectors } = shapes.memo(boards.join(), { context: boards });
  const geometry = new BufferGeometry().setIndex(new BufferAttribute(index, 1));
  for (const [name, array] of Object.entries(vectors)) geometry.setAttribute(name, new BufferAttribute(array, 3));
  return geometry.setAttribute(
    'bakedLight',
    new BufferAttribute(new Uint8Array((4 * vectors.color.length) / 3), 4, true),
  );
}

function shapeOf(boards: Board[]): Shape {
  const { position, normal } = UNIT_BOX.attributes;
  const vectors = (value: (board: Board, at: number) => number): Float32Array =>
    new Float32Array(boards.flatMap((board) => Array.from(position.array, (_, at) => value(board, at))));
  return {
    index: new Uint16Array(
      boards.flatMap((_, at) => Array.from(UNIT_BOX.index!.array, (vertex) => at * position.count + vertex)),
    ),
    position: vectors(([centre, size], at) => centre[at % 3] + size[at % 3] * position.array[at]),
    normal: vectors((_, at) => normal.array[at]),
    color: vectors(([, , shade]) => shade),
  };
}

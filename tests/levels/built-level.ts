import { WebIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { Box3, Euler, MathUtils, Matrix4, Quaternion, Triangle, Vector3 } from 'three';
import type { LevelFiles } from '../../levels/draft.js';
import { placeProps } from '../../src/bake/prop-bounds.js';
import { type LevelSource, readSource } from '../../src/import/read-source.js';
import type { PlacedProp } from '../../src/pack/content.js';
import { type Box, type Vec3, boxOf, boxesOverlap, growBox, vec3 } from '../../src/voxels/box.js';

/** A level as the bake reads it from its files. */
export class BuiltLevel {
  private constructor(
    readonly source: LevelSource,
    readonly props: PlacedProp[],
    readonly warnings: string[],
    private readonly models: Map<string, Triangle[]>,
  ) {}

  static async read(files: LevelFiles, name: string) {
    const readFile = async (path: string) => files.get(path)!;
    const source = await readSource(files.get(name)!, name, readFile);
    const { props, warnings } = await placeProps(source.design.props, readFile);
    const models = new Map<string, Triangle[]>();
    for (const [path, bytes] of files) if (path.endsWith('.glb')) models.set(path, await trianglesOf(bytes));
    return new BuiltLevel(source, props, warnings, models);
  }

  triangleCount(model: string) {
    return this.models.get(model)!.length;
  }

  isSolid(x: number, y: number, z: number) {
    return this.source.materials[this.source.voxels.get(x, y, z)].solid;
  }

  /** What comes within `clearance` of the eye anywhere along the tour. */
  tourCollisions(clearance: number) {
    const { tour, doors } = this.source.design;
    const found = new Set<string>();
    tour.slice(1).forEach(({ position: to }, leg) => {
      const from = tour[leg].position;
      const props = this.props.filter(({ bounds }) => boxesOverlap(bounds, growBox(boxOf(from, to), clearance)));
      const samples = Math.ceil(new Vector3(...from).distanceTo(new Vector3(...to)) / clearance) + 1;
      for (let sample = 0; sample <= samples; sample++) {
        const eye = vec3((axis) => MathUtils.lerp(from[axis], to[axis], sample / samples));
        const box = growBox(boxOf(eye, eye), clearance);
        const hits = [
          ...(this.meetsVoxel(box) ? ['a wall'] : []),
          ...doors.filter((door) => boxesOverlap(door, box)).map((door) => door.name),
          ...props.filter((prop) => this.meetsProp(prop, box)).map((prop) => prop.model),
        ];
        for (const hit of hits) found.add(`${hit} between ${from.join()} and ${to.join()}`);
      }
    });
    return [...found];
  }

  private meetsVoxel({ min, max }: Box) {
    const cells = { min: min.map(Math.floor) as Vec3, max: max.map(Math.ceil) as Vec3 };
    return this.source.voxels.read(cells).some((id) => this.source.materials[id].solid);
  }

  private meetsProp(prop: PlacedProp, box: Box) {
    if (!boxesOverlap(prop.bounds, box)) return false;
    const turn = new Quaternion().setFromEuler(new Euler(...(prop.rotation.map(MathUtils.degToRad) as Vec3)));
    const matrix = new Matrix4().compose(new Vector3(...prop.position), turn, new Vector3(...prop.scale));
    const local = new Box3(new Vector3(...box.min), new Vector3(...box.max)).applyMatrix4(matrix.invert());
    return this.models.get(prop.model)!.some((triangle) => local.intersectsTriangle(triangle));
  }
}

async function trianglesOf(glb: Uint8Array) {
  await MeshoptDecoder.ready;
  const io = new WebIO().registerExtensions(ALL_EXTENSIONS).registerDependencies({ 'meshopt.decoder': MeshoptDecoder });
  const [mesh] = (await io.readBinary(glb)).getRoot().listMeshes();
  return mesh.listPrimitives().flatMap((primitive) => {
    const [positions, indices] = [primitive.getAttribute('POSITION')!.getArray()!, primitive.getIndices()!.getArray()!];
    const corner = (at: number) => new Vector3().fromArray(positions, 3 * indices[at]);
    return Array.from(
      { length: indices.length / 3 },
      (_, at) => new Triangle(corner(3 * at), corner(3 * at + 1), corner(3 * at + 2)),
    );
  });
}

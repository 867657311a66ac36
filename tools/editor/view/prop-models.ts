import {
  Box3,
  BoxGeometry,
  Euler,
  MathUtils,
  Matrix4,
  Mesh,
  MeshLambertMaterial,
  type Object3D,
  Quaternion,
  Vector3,
} from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import type { Box, Prop } from 'voxleaf';
import { voxPropToGlb } from 'voxleaf/bake';
import type { Home } from '../home/home.js';

export interface Model {
  parts: Mesh[];
  bounds: Box3;
  triangles: number;
}

function modelOf(scene: Object3D): Model {
  const parts: Mesh[] = [];
  scene.updateMatrixWorld(true);
  scene.traverseVisible((object) => object instanceof Mesh && parts.push(object));
  const corners = parts.reduce((sum, { geometry }) => sum + (geometry.index ?? geometry.attributes.position).count, 0);
  return { parts, bounds: new Box3().setFromObject(scene), triangles: Math.floor(corners / 3) };
}

/** Stands where a model is loading or missing, so that its prop can still be picked. */
const STAND_IN: Model = {
  ...modelOf(
    new Mesh(new BoxGeometry().translate(0, 0.5, 0), new MeshLambertMaterial({ color: 0xff7ad9, wireframe: true })),
  ),
  triangles: 0,
};

export type Placement = Pick<Prop, 'model' | 'position' | 'rotation' | 'scale'>;

export const matrixOf = ({ position, rotation: [x, y, z], scale }: Placement): Matrix4 =>
  new Matrix4().compose(
    new Vector3(...position),
    new Quaternion().setFromEuler(new Euler(MathUtils.degToRad(x), MathUtils.degToRad(y), MathUtils.degToRad(z))),
    new Vector3(...scale),
  );

/** Loads the models of props when they are first asked for. */
export class PropModels {
  /** Grows when models arrive. */
  version = 0;
  private readonly loaded = new Map<string, Model>();
  private readonly loads = new Map<string, Promise<Model>>();
  private pending = 0;

  constructor(
    private readonly home: Home,
    private readonly onError: (error: Error) => void,
  ) {}

  get(path: string): Model {
    void this.load(path);
    return this.loaded.get(path) ?? STAND_IN;
  }

  load(path: string): Promise<Model> {
    if (!this.loads.has(path)) this.loads.set(path, this.fetch(path));
    return this.loads.get(path)!;
  }

  boxOf(prop: Placement): Box {
    const { min, max } = this.get(prop.model).bounds.clone().applyMatrix4(matrixOf(prop));
    return { min: min.toArray(), max: max.toArray() };
  }

  /** After files were saved again or added. A model that failed may have lacked one of them. */
  forget(paths: string[]): void {
    for (const path of this.loads.keys())
      if (paths.includes(path) || this.loaded.get(path) === STAND_IN) this.loads.delete(path);
    this.version++;
  }

  private async fetch(path: string): Promise<Model> {
    this.pending++;
    const model = await this.parse(path).catch((error: Error) => {
      this.onError(
        new Error(
          `The model ${path} cannot be shown: ${error instanceof SyntaxError ? 'it is not a glTF file' : error.message}`,
        ),
      );
      return STAND_IN;
    });
    this.loaded.set(path, model);
    // All at once, since each change lays out every prop again.
    if (--this.pending === 0) this.version++;
    return model;
  }

  private async parse(path: string): Promise<Model> {
    const bytes = await this.home.readFile(path);
    const glb = /\.vox$/i.test(path) ? await voxPropToGlb(bytes, path) : bytes;
    const { href } = new URL(path.split('/').map(encodeURIComponent).join('/'), this.home.assets.baseUrl);
    return modelOf((await new GLTFLoader().parseAsync(glb.slice().buffer, href.replace(/[^/]*$/, ''))).scene);
  }
}

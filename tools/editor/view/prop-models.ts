import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { signal } from '@preact/signals-core';
import { Box3, Euler, InstancedMesh, MathUtils, Matrix4, Mesh, Quaternion, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { type Box, type Prop, vec3 } from 'voxleaf';
import { voxPropToGlb } from 'voxleaf/bake';
import type { FileSet } from '../../ui/files.js';
import { notify } from '../../ui/notices.js';
import type { Home } from '../home/home.js';
import type { LevelDocument } from '../model/document.js';
import { observe, track } from '../observe.js';
import { ASSET_FILE, MODEL_FILE } from '../session.js';
import type { LeafShading } from './leaf-shading.js';

/** The box that a prop has while its model is loading or missing, so that it can still be picked. */
const UNKNOWN_BOX: Box = { min: [-0.5, 0, -0.5], max: [0.5, 1, 0.5] };

interface Model {
  parts: Mesh[];
  bounds: Box;
  triangles: number;
}

type Placement = Pick<Prop, 'model' | 'position' | 'rotation' | 'scale'>;

function matrixOf({ position, rotation, scale }: Placement): Matrix4 {
  const turn = new Quaternion().setFromEuler(new Euler(...vec3((axis) => MathUtils.degToRad(rotation[axis]))));
  return new Matrix4().compose(new Vector3(...position), turn, new Vector3(...scale));
}

/** The model files that props can use, and their sizes. */
export class PropModels {
  paths: string[] = [];
  /** The model that the prop tool places. */
  chosen: string | undefined;
  private readonly sizes = new Map<string, Model | undefined>();
  /** Changes when sizes have arrived or are out of date. */
  private readonly version = signal(0);
  private loading = 0;

  constructor(
    private readonly home: Home,
    private readonly document: LevelDocument,
    private readonly shading: LeafShading,
  ) {
    observe(this, 'paths', 'chosen');
  }

  get isLoading(): boolean {
    return this.loading > 0;
  }

  /** Returns undefined, and starts to load the model, if its size is not known yet. */
  sizeOf(path: string): Model | undefined {
    track(this.version.value);
    if (!this.sizes.has(path)) void this.measure(path);
    return this.sizes.get(path);
  }

  /** Makes one instanced mesh for each part of each model. */
  meshesOf(props: Placement[]): InstancedMesh[] {
    return [...new Set(props.map(({ model }) => model))].flatMap((path) => {
      const copies = props.filter(({ model }) => model === path);
      return (this.sizeOf(path)?.parts ?? []).map(({ geometry, material, matrixWorld }) => {
        const mesh = new InstancedMesh(geometry, material, copies.length);
        copies.forEach((prop, at) => mesh.setMatrixAt(at, matrixOf(prop).multiply(matrixWorld)));
        return mesh;
      });
    });
  }

  boxOf(prop: Placement): Box {
    const { min, max } = this.sizeOf(prop.model)?.bounds ?? UNKNOWN_BOX;
    const box = new Box3(new Vector3(...min), new Vector3(...max)).applyMatrix4(matrixOf(prop));
    return { min: box.min.toArray(), max: box.max.toArray() };
  }

  async list(): Promise<void> {
    const { file } = this.document;
    const paths = [...(await this.home.models()), ...(file.props ?? []).map(({ model }) => model)];
    this.paths = [...new Set(paths)].filter((path) => path !== file.voxels).sort();
    if (!this.paths.includes(this.chosen!)) this.chosen = this.paths[0];
  }

  /** Copies models, with their buffers and images, into the level's `props` folder. */
  async add(files: FileSet): Promise<void> {
    const assets = [...files].filter(([path]) => ASSET_FILE.test(path));
    if (assets.length === 0) throw new Error('A model is a .glb, .gltf or .vox file.');
    const paths = assets.map(([path]) => `props/${path.replace(/^props\//, '')}`);
    for (const [index, [, file]] of assets.entries()) await this.home.addAsset(paths[index], file);
    this.reload(paths);
    this.chosen = paths.find((path) => MODEL_FILE.test(path)) ?? this.chosen;
    await this.list();
  }

  /** Call it after files were saved or added. A model that failed is tried again, since it may have lacked one. */
  reload(paths: string[]): void {
    const hasAsset = paths.some((path) => ASSET_FILE.test(path));
    const stale = [...this.sizes].filter(([path, size]) => paths.includes(path) || (hasAsset && !size));
    for (const [path] of stale) void this.measure(path);
  }

  private async measure(path: string): Promise<void> {
    this.sizes.set(path, this.sizes.get(path));
    this.loading++;
    const size = await this.parse(path).catch((error: Error) => {
      const reason = error instanceof SyntaxError ? 'it is not a glTF file' : error.message;
      return void notify(`The model ${path} cannot be shown: ${reason}`, 'warning');
    });
    this.sizes.set(path, size);
    // Every prop is placed again after a change, so the sizes are announced together.
    if (--this.loading === 0) this.version.value++;
  }

  private async parse(path: string): Promise<Model> {
    const bytes = await this.home.readFile(path);
    const glb = /\.vox$/i.test(path) ? await voxPropToGlb(bytes, path) : bytes;
    const { href } = new URL(path.split('/').map(encodeURIComponent).join('/'), this.home.assets.baseUrl);
    const { scene } = await new GLTFLoader()
      .setMeshoptDecoder(MeshoptDecoder)
      .parseAsync(glb.slice().buffer, href.replace(/[^/]*$/, ''));
    const parts: Mesh[] = [];
    scene.updateMatrixWorld(true);
    scene.traverseVisible((object) => object instanceof Mesh && parts.push(object));
    for (const material of parts.flatMap((part) => part.material)) this.shading.dimWhereHidden(material);
    const corners = parts.reduce(
      (sum, { geometry }) => sum + (geometry.index ?? geometry.attributes.position).count,
      0,
    );
    const { min, max } = new Box3().setFromObject(scene);
    return { parts, bounds: { min: min.toArray(), max: max.toArray() }, triangles: Math.floor(corners / 3) };
  }
}

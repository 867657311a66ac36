import { BufferAttribute, BufferGeometry, Group, type Material, Mesh, MeshBasicMaterial, Sphere, Vector3 } from 'three';
import { boxSize } from 'voxleaf';
import type { ChunkMesh, Remeshed } from 'voxleaf/bake';
import { VoxelMaterials, attachVoxelAttributes } from 'voxleaf/three';
import type { Home } from '../home/home.js';
import type { LevelDocument } from '../model/document.js';
import { centreOf } from '../model/items.js';
import type { Tints } from './tints.js';

/** Bright enough to work in a cellar, and dim enough to see what a lamp does. */
const LIGHT_FLOOR = 0.7;

const TINT_VERTEX = /* glsl */ `
attribute vec4 tint;
varying vec4 vTint;
varying float vHeight;
void main() {
  vTint = tint;
  vHeight = (modelMatrix * vec4(position, 1.0)).y;`;

const TINT_FRAGMENT = /* glsl */ `
  vec3 perceived = sqrt(outgoingLight);
  outgoingLight = pow2(mix(perceived, sqrt(vTint.rgb) * (0.45 + 0.9 * luminance(perceived)), vTint.a));
  if (abs(vHeight - cutHeight) < 0.02) outgoingLight = 0.003 + 0.02 * outgoingLight;
  #include <opaque_fragment>`;

interface Chunk {
  mesh: Mesh<BufferGeometry, Material[]>;
  pieces: Int32Array;
  tints: Uint32Array;
}

/** A draft's meshes. Each face takes the tint of its leaf, and walls are dark where they are cut. */
export class VoxelView extends Group {
  /** Grows when the picture changes. */
  version = 0;
  private readonly cutHeight = { value: 0 };
  private readonly chunks = new Map<number, Chunk>();
  /** Shared by all meshes. */
  private readonly faces: Material[] = [];
  private materials: VoxelMaterials | undefined;
  private loading: Promise<VoxelMaterials> | undefined;
  private tints: Tints | undefined;

  set cut(height: number) {
    this.cutHeight.value = Math.min(height, 1e6);
  }

  async loadMaterials(
    { model, design }: LevelDocument,
    assets: Home['assets'],
    onError: (error: Error) => void,
  ): Promise<void> {
    const options = {
      ...assets,
      textures: design.textures,
      lightFloor: LIGHT_FLOOR,
      material: () => this.createMaterial(),
      onError,
    };
    const loading = (this.loading = VoxelMaterials.create(model.materials, options));
    const materials = await loading;
    if (loading !== this.loading) return materials.dispose();
    this.materials?.dispose();
    this.materials = materials;
    this.faces.splice(0, 2, materials.opaque, materials.translucent);
    this.version++;
  }

  take(meshes: Remeshed[]): void {
    for (const [key, data] of meshes) {
      const old = this.chunks.get(key);
      old?.mesh.removeFromParent().geometry.dispose();
      if (data) this.chunks.set(key, this.createChunk(data));
      else this.chunks.delete(key);
      if (old ?? data) this.version++;
    }
  }

  setTints(tints: Tints | undefined): void {
    this.tints = tints;
    for (const chunk of this.chunks.values()) this.paint(chunk);
  }

  private createChunk({ vertices, indices, translucentFrom, origin, scale, bounds, pieces }: ChunkMesh): Chunk {
    const geometry = new BufferGeometry().setIndex(new BufferAttribute(indices, 1));
    const tints = new Uint32Array(attachVoxelAttributes(geometry, vertices).count);
    geometry.setAttribute('tint', new BufferAttribute(new Uint8Array(tints.buffer), 4, true));
    geometry.addGroup(0, translucentFrom, 0);
    if (translucentFrom < indices.length) geometry.addGroup(translucentFrom, indices.length - translucentFrom, 1);
    const mesh = new Mesh(geometry, this.faces);
    mesh.position.fromArray(origin);
    mesh.scale.setScalar(scale);
    const centre = new Vector3(...centreOf(bounds)).sub(mesh.position).divideScalar(scale);
    geometry.boundingSphere = new Sphere(centre, Math.hypot(...boxSize(bounds)) / 2 / scale);
    this.add(mesh);
    const chunk = { mesh, pieces, tints };
    this.paint(chunk);
    return chunk;
  }

  private paint({ mesh, pieces, tints }: Chunk): void {
    for (let at = 0, from = 0; at < pieces.length; from = pieces[at + 3], at += 4) {
      const tint = this.tints?.values[this.tints.tree.leafAt(pieces[at], pieces[at + 1], pieces[at + 2])] ?? 0;
      if (tints[from] === tint) continue;
      tints.fill(tint, from, pieces[at + 3]);
      mesh.geometry.attributes.tint.needsUpdate = true;
    }
  }

  private createMaterial(): Material {
    const material = new MeshBasicMaterial();
    material.onBeforeCompile = (shader) => {
      shader.uniforms.cutHeight = this.cutHeight;
      shader.vertexShader = shader.vertexShader.replace('void main() {', TINT_VERTEX);
      shader.fragmentShader = shader.fragmentShader
        .replace('void main() {', 'uniform float cutHeight;\nvarying vec4 vTint;\nvarying float vHeight;\n$&')
        .replace('#include <opaque_fragment>', TINT_FRAGMENT);
    };
    return material;
  }
}

import {
  FrontSide,
  type Material,
  type Mesh,
  MeshDepthMaterial,
  MeshDistanceMaterial,
  MeshLambertMaterial,
  Vector4,
  type WebGLRenderer,
} from 'three';
import { BlockModels } from '../../mesh/block-models.js';
import { FaceEncoder } from '../../mesh/face-texels.js';
import { hasHoles } from '../../mesh/patches.js';
import { VoxleafError } from '../../voxels/errors.js';
import type { Material as VoxelMaterial } from '../../voxels/materials.js';
import { addGlslBakedLight, addGlslCaster, addGlslShading } from '../adapter/glsl-shading.js';
import { isWebGpuImported } from '../adapter/renderers.js';
import { type FaceAtlas, sharedAtlas } from './face-atlas.js';
import { LampMasks } from './lamp-masks.js';
import { Palette } from './palette.js';
import { SHADOW_SLOPE_BIAS, type ShadingInputs } from './shading.js';
import { type TextureFilter, setTextureFilter } from './texture-filter.js';
import { type TileSet, type TileSource, loadTileSet } from './tile-set.js';

export type FaceKind = 'opaque' | 'translucent';

export interface VoxelMaterialOptions extends TileSource {
  /**
   * What to draw voxels with: any of three's lit mesh materials, the basic one, or a node material. A material is
   * copied; what a function returns is used as it is. Default: a `MeshLambertMaterial`.
   */
  material?: Material | ((kind: FaceKind) => Material);
  /** @internal The atlas of a world. The materials dispose of it. */
  atlas?: FaceAtlas;
  /** Called if a shader cannot be patched, or if textures cannot be loaded. Without it, the latter rejects `create`. */
  onError?: (error: Error) => void;
  skyBrightness?: number;
  lightFloor?: number;
  colouredLight?: boolean;
  toneVariation?: number;
  textureFilter?: TextureFilter;
}

/** The three.js materials that draw a level's voxels, under `WebGLRenderer` and `WebGPURenderer` alike. */
export class VoxelMaterials {
  readonly opaque: Material;
  readonly translucent: Material;
  /** @internal */
  readonly atlas: FaceAtlas;
  /** @internal */
  readonly encoder: FaceEncoder;
  /** @internal */
  readonly palette: Palette;
  private readonly ownsAtlas: boolean;
  private renderer: WeakRef<object> | undefined;
  /** @internal */
  readonly lampMasks = new LampMasks();
  private readonly depth = new MeshDepthMaterial();
  private readonly distance = new MeshDistanceMaterial();
  private readonly inputs: ShadingInputs;
  private filter: TextureFilter = 'nearest';
  private nodeShading: Promise<void> | undefined;
  private addNodeLight: ((material: Material) => void) | undefined;
  /** The materials with baked light that still lack its nodes. */
  private readonly awaitingNodes = new Set<Material>();

  static async create(
    materials: readonly VoxelMaterial[],
    options: VoxelMaterialOptions = {},
  ): Promise<VoxelMaterials> {
    const created = new VoxelMaterials(materials, await loadTiles(materials, options), options);
    // An app that has imported 'three/webgpu' may use it from the first frame.
    if (isWebGpuImported() || 'isNodeMaterial' in created.opaque) await created.loadNodeShading();
    return created;
  }

  private constructor(
    materials: readonly VoxelMaterial[],
    tileSet: TileSet | undefined,
    options: VoxelMaterialOptions,
  ) {
    const models = new BlockModels(materials);
    this.encoder = new FaceEncoder(materials, models.quads);
    this.palette = new Palette(materials, models.surfaces, tileSet?.tiles, tileSet?.animations);
    this.atlas = options.atlas ?? sharedAtlas();
    this.ownsAtlas = !!options.atlas;
    this.inputs = {
      atlas: this.atlas,
      lampMasks: this.lampMasks,
      palette: this.palette.texture,
      tiles: tileSet?.texture,
      holes: !!tileSet && materials.some(hasHoles),
      multisampled: false,
      settings: new Vector4(),
      report: options.onError ?? console.error,
    };
    this.skyBrightness = options.skyBrightness ?? 1;
    this.lightFloor = options.lightFloor ?? 0.35;
    this.colouredLight = options.colouredLight ?? true;
    this.toneVariation = options.toneVariation ?? 0.1;
    this.textureFilter = options.textureFilter ?? 'nearest';

    this.opaque = baseMaterial(options.material, 'opaque');
    this.translucent = baseMaterial(options.material, 'translucent');
    if (this.translucent === this.opaque) this.translucent = copyOf(this.opaque);
    this.translucent.transparent = true;
    this.translucent.depthWrite = false;
    for (const material of [this.opaque, this.translucent]) {
      // Back faces belong to leaves that the light cannot see, so they are not drawn into its map.
      material.shadowSide = FrontSide;
      addGlslShading(material, this.inputs, material === this.opaque);
    }
    for (const caster of [this.depth, this.distance]) {
      caster.setValues({ polygonOffset: true, polygonOffsetFactor: SHADOW_SLOPE_BIAS, polygonOffsetUnits: 16 });
      addGlslCaster(caster, this.inputs);
    }
  }

  /** Scales the baked sky light: 1 by day, 0 at night. */
  get skyBrightness(): number {
    return this.inputs.settings.x;
  }

  set skyBrightness(brightness: number) {
    this.inputs.settings.x = brightness;
  }

  /** The light where neither sky nor lamps reach, 0 to 1. */
  get lightFloor(): number {
    return this.inputs.settings.y;
  }

  set lightFloor(floor: number) {
    this.inputs.settings.y = floor;
  }

  /** Without it, lamps shine white. */
  get colouredLight(): boolean {
    return this.inputs.settings.z === 1;
  }

  set colouredLight(coloured: boolean) {
    this.inputs.settings.z = Number(coloured);
  }

  /** How much lighter or darker an untextured voxel may be than its material. 0 turns it off. */
  get toneVariation(): number {
    return this.inputs.settings.w;
  }

  set toneVariation(variation: number) {
    this.inputs.settings.w = variation;
  }

  get textureFilter(): TextureFilter {
    return this.filter;
  }

  set textureFilter(filter: TextureFilter) {
    const { tiles } = this.inputs;
    if (tiles && (filter !== this.filter || tiles.version === 0)) setTextureFilter(tiles, filter);
    this.filter = filter;
  }

  /** @internal Gives a mesh of voxel vertices its material, and those that cast its shadows. */
  applyTo(mesh: Mesh, kind: FaceKind): void {
    mesh.material = this[kind];
    mesh.customDepthMaterial = this.depth;
    mesh.customDistanceMaterial = this.distance;
  }

  /**
   * Lights one of a model's materials as voxels are lit. Its geometry needs a `bakedLight` attribute, for each vertex
   * or each instance: red, green, blue and sky, from 0 to 1. An unlit material stays as it is.
   */
  addBakedLight(material: Material): void {
    if (!('emissive' in material)) return;
    addGlslBakedLight(material, this.inputs);
    if (this.addNodeLight) return this.addNodeLight(material);
    this.awaitingNodes.add(material);
    const forget = (): void => {
      this.awaitingNodes.delete(material);
      material.removeEventListener('dispose', forget);
    };
    material.addEventListener('dispose', forget);
  }

  /** @internal Whether the app draws with `WebGPURenderer`, as far as is known. */
  get usesNodes(): boolean {
    return this.nodeShading !== undefined;
  }

  /** @internal Call this before each draw. */
  useRenderer(renderer: WebGLRenderer): void {
    const isNew = renderer !== this.renderer?.deref();
    if (isNew) {
      this.renderer = new WeakRef(renderer);
      this.atlas.uploadAllPages();
    }
    if ('isWebGPURenderer' in renderer) return this.requireNodeShading();
    if (this.inputs.multisampled) return;
    if (renderer.getRenderTarget()?.samples || (isNew && renderer.getContextAttributes()?.antialias))
      this.inputs.multisampled = this.opaque.needsUpdate = this.translucent.needsUpdate = true;
  }

  /** @internal For a `WebGPURenderer` that `create` did not foresee. Voxels are left out until its shading has loaded. */
  requireNodeShading(): void {
    if (this.nodeShading) return;
    this.opaque.visible = this.translucent.visible = false;
    void this.loadNodeShading().then(() => (this.opaque.visible = this.translucent.visible = true));
  }

  dispose(): void {
    const { palette, tiles } = this.inputs;
    for (const owned of [this.opaque, this.translucent, this.depth, this.distance, palette, tiles]) owned?.dispose();
    this.lampMasks.dispose();
    if (this.ownsAtlas) this.atlas.texture.dispose();
  }

  private loadNodeShading(): Promise<void> {
    return (this.nodeShading = import('../adapter/node-shading.js').then(
      ({ addNodeBakedLight, addNodeShading, maskLampNode }) => {
        for (const material of [this.opaque, this.translucent])
          addNodeShading(material, this.inputs, material === this.opaque);
        this.lampMasks.forEachLight((light, cell) => maskLampNode(light, cell, this.lampMasks));
        this.addNodeLight = (material) => addNodeBakedLight(material, this.inputs);
        this.awaitingNodes.forEach(this.addNodeLight);
        this.awaitingNodes.clear();
      },
    ));
  }
}

function baseMaterial(given: VoxelMaterialOptions['material'], kind: FaceKind): Material {
  if (!given) return new MeshLambertMaterial();
  const material = typeof given === 'function' ? given(kind) : copyOf(given);
  if ('isShaderMaterial' in material)
    throw new VoxleafError('input', 'a ShaderMaterial cannot draw voxels: extend a mesh material with onBeforeCompile');
  return material;
}

/** `clone` leaves out the hooks that a material is extended with. */
function copyOf(material: Material): Material {
  const hooks = Object.entries(material).filter(([, value]) => typeof value === 'function');
  return Object.assign(material.clone(), Object.fromEntries(hooks) as Partial<Material>);
}

async function loadTiles(
  materials: readonly VoxelMaterial[],
  options: VoxelMaterialOptions,
): Promise<TileSet | undefined> {
  // Node has no images, and draws nothing.
  if (typeof OffscreenCanvas === 'undefined') return undefined;
  try {
    return await loadTileSet(materials, options);
  } catch (error) {
    if (options.signal?.aborted || !options.onError) throw error;
    options.onError(error as Error);
    return undefined;
  }
}

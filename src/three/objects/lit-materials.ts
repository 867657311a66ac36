import type { Material } from 'three';
import type { VoxelMaterials } from '../material/voxel-materials.js';

/** The members of a material that adding baked light replaces. */
const REPLACED = [
  'onBeforeCompile',
  'voxelExtension',
  'customProgramCacheKey',
  'emissiveNode',
  'defaultAttributeValues',
];

/** For each lit material: whether it had a shader of its own, and how to undo the change. */
const changes = new WeakMap<Material, { wasCustom: boolean; undo(): void }>();

/** Whether a material has shader code of the game's own, which may move instances or go by their numbers. */
export const hasCustomShader = (material: Material): boolean =>
  changes.get(material)?.wasCustom ??
  ('isShaderMaterial' in material ||
    Object.hasOwn(material, 'onBeforeCompile') ||
    Object.entries(material).some(([key, value]) => key.endsWith('Node') && value));

/** Adds one world's baked light to a game's materials, and gives them back as they were, since they outlive a level. */
export class LitMaterials {
  private readonly lit = new Set<Material>();

  constructor(private readonly voxelMaterials: VoxelMaterials) {}

  add(material: Material): void {
    const { lit } = this;
    if (lit.has(material)) return;
    changes.get(material)?.undo();
    const before = REPLACED.map((key) => [key, Object.getOwnPropertyDescriptor(material, key)] as const);
    const undo = (): void => {
      lit.delete(material);
      changes.delete(material);
      for (const [key, descriptor] of before)
        if (descriptor) Object.defineProperty(material, key, descriptor);
        else Reflect.deleteProperty(material, key);
      material.needsUpdate = true;
      // A renderer would otherwise reuse the shader that it has, with the uniforms of this world.
      material.dispose();
    };
    changes.set(material, { wasCustom: hasCustomShader(material), undo });
    lit.add(material);
    // Other meshes that share the material have no such attribute, and must get no light from it.
    Object.assign(material, { defaultAttributeValues: { bakedLight: [0, 0, 0, 0] } });
    this.voxelMaterials.addBakedLight(material);
  }

  /** Gives back the materials that are not among those in use. */
  keepOnly(inUse: ReadonlySet<Material>): void {
    for (const material of this.lit) if (!inUse.has(material)) changes.get(material)!.undo();
  }
}

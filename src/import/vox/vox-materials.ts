import { AIR_MATERIAL, type Material, createMaterial } from '../../voxels/materials.js';
import type { Dictionary, VoxFile } from './vox-file.js';

/** MagicaVoxel shows fully transparent glass by its refraction. Blending cannot, so glass keeps this much opacity. */
const MIN_OPACITY = 0.1;

const RAMP = [0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11];

/** The palette of a file that has none: a colour cube from white down, less black, then red, green, blue and grey ramps. */
function defaultColor(entry: number): number {
  if (entry >= 215)
    return RAMP[(entry - 215) % 10] * [0x010000, 0x000100, 0x000001, 0x010101][Math.floor((entry - 215) / 10)];
  const channel = (stride: number): number => 0xff - 0x33 * (Math.floor(entry / stride) % 6);
  return (channel(36) << 16) | (channel(6) << 8) | channel(1);
}

/** MagicaVoxel keeps the sliders of every material type in the file, so only those of the chosen type count. */
function surface(properties: Dictionary): Partial<Material> {
  const slider = (...keys: string[]): number | undefined =>
    keys.map((key) => Number(properties.get(key))).find((value) => value >= 0 && value < Infinity);
  const seeThrough = (transparency: number): Partial<Material> => ({
    kind: 'translucent',
    opacity: Math.max(MIN_OPACITY, Math.round(100 * (1 - transparency)) / 100),
  });
  const glow = (strength = 0): Partial<Material> => ({
    emissive: Math.min(15, Math.ceil(15 * strength * (1 + (slider('_flux') ?? 0)) - 1e-3)) || 0,
  });
  switch (properties.get('_type')) {
    case '_glass':
      return seeThrough(slider('_trans', '_alpha', '_weight') ?? 0.5);
    case '_media':
      return { ...seeThrough(0.7), solid: false };
    case '_emit':
      return glow(slider('_emit', '_weight'));
    case '_blend': {
      const transparency = slider('_trans', '_alpha');
      return { ...(transparency ? seeThrough(transparency) : {}), ...glow(slider('_emit')) };
    }
    default:
      return {};
  }
}

/** The whole palette, so that a material's id is its number in MagicaVoxel and stays the same as the model changes. */
export function voxMaterials({ palette, materials }: VoxFile): Material[] {
  return Array.from({ length: 256 }, (_, id) => {
    if (id === 0) return AIR_MATERIAL;
    const color = palette ? palette.getUint32(4 * (id - 1)) >>> 8 : defaultColor(id - 1);
    const properties = materials.get(id);
    return createMaterial(`color-${id}`, color, properties && surface(properties));
  });
}

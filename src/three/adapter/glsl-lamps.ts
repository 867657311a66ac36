import type { WebGLProgramParametersWithUniforms as Shader } from 'three';
import { DECAY_STEP, type LampMasks, MASK_GAIN, MASK_RADIUS, MAX_MASKS } from '../material/lamp-masks.js';

const MASK_FUNCTION = /* glsl */ `
#if NUM_POINT_LIGHTS + NUM_SPOT_LIGHTS > 0
  uniform highp sampler3D voxelLampMasks;
  uniform vec3 voxelLampPositions[${MAX_MASKS}];
  uniform vec3 voxelLampCell, voxelLampSize;
  uniform mat3 voxelLevelFromScene;
  float voxelLampMask(vec3 fromLamp, vec3 facing, float decay) {
    float cell = (decay - 2.0) * ${1 / DECAY_STEP}.0 - 1.0;
    if (cell < 0.0 || cell >= ${MAX_MASKS}.0) return 1.0;
    vec3 offset = voxelLevelFromScene * (fromLamp * mat3(viewMatrix));
    offset += 0.5 * normalize(voxelLevelFromScene * (facing * mat3(viewMatrix)));
    offset /= max(1.0, max3(abs(offset)) / ${MASK_RADIUS - 2}.0);
    vec3 texel = clamp(voxelLampPositions[int(cell)] + offset, vec3(0.5), voxelLampCell - 0.5);
    texel.z += cell * voxelLampCell.z;
    return min(1.0, ${MASK_GAIN}.0 * textureLod(voxelLampMasks, texel / voxelLampSize, 0.0).r);
  }
#endif
`;

/** A macro is not expanded inside itself, so this calls three's function and then dims its result. */
const masked = (name: string): string =>
  `#define ${name}(lamp, at, lit) ${name}(lamp, at, lit); ` +
  'if (lit.visible) lit.color *= voxelLampMask(at - lamp.position, nonPerturbedNormal, lamp.decay)\n';

/** Adds the masks' uniforms to a lit shader, and returns the lines to replace in its fragment stage. */
export function maskLamps({ uniforms }: Shader, masks: LampMasks): Record<string, string> {
  uniforms.voxelLampMasks = { value: masks.texture };
  uniforms.voxelLampPositions = { value: masks.positions };
  uniforms.voxelLampCell = { value: masks.cellSize };
  uniforms.voxelLampSize = { value: masks.size };
  uniforms.voxelLevelFromScene = { value: masks.levelFromScene };
  return {
    '#include <lights_pars_begin>': `$&${MASK_FUNCTION}`,
    '#include <lights_fragment_begin>': `${masked('getPointLightInfo')}${masked('getSpotLightInfo')}$&`,
  };
}

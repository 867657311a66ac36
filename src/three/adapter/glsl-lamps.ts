import type { WebGLProgramParametersWithUniforms as Shader } from 'three';
import { type LampMasks, MASK_GAIN, MASK_RADIUS } from '../material/lamp-masks.js';
import { liveUniform } from './live-uniform.js';

const IF_LAMPS = '#if NUM_POINT_LIGHTS + NUM_SPOT_LIGHTS > 0';

// The point at which masks are read is found for each vertex, unless only a fragment knows which way the surface faces.
const POINT_FUNCTION = /* glsl */ `
${IF_LAMPS}
  uniform mat4 voxelLevelFromScene;
  vec3 voxelLampPointOf(vec3 inView, vec3 facing) {
    vec3 inLevel = (voxelLevelFromScene * vec4((inView - viewMatrix[3].xyz) * mat3(viewMatrix), 1.0)).xyz;
    return inLevel + 0.5 * normalize(mat3(voxelLevelFromScene) * (facing * mat3(viewMatrix)));
  }
  #if !defined(FLAT_SHADED) && !defined(DOUBLE_SIDED)
    #define VOXEL_LAMP_VARYING
    varying vec3 vVoxelLampPoint;
  #endif
#endif
`;

const VERTEX_POINT = /* glsl */ `
#ifdef VOXEL_LAMP_VARYING
  vVoxelLampPoint = voxelLampPointOf(mvPosition.xyz, transformedNormal);
#endif
`;

const FRAGMENT_START = /* glsl */ `
int voxelLamp = -1;
${IF_LAMPS} && !defined(VOXEL_LAMP_VARYING)
  vec3 vVoxelLampPoint = voxelLampPointOf(-vViewPosition, nonPerturbedNormal);
#endif
`;

// `voxelLamps` has two vectors for each of the shader's point lights, and then for each of its spot lights. The first is
// its position in the level, and 1 if it has no mask. The second is its position in its cell, and the cell's number.
const MASK_FUNCTION = /* glsl */ `
${IF_LAMPS}
  uniform highp sampler3D voxelLampMasks;
  uniform vec4 voxelLamps[2 * (NUM_POINT_LIGHTS + NUM_SPOT_LIGHTS)], voxelLampScale;
  float voxelLampMask(vec3 point, vec4 inLevel, vec4 inCell) {
    vec3 offset = point - inLevel.xyz;
    offset *= ${MASK_RADIUS - 2}.0 / max(${MASK_RADIUS - 2}.0, max3(abs(offset)));
    vec3 place = (inCell.xyz + offset) * voxelLampScale.xyz;
    place.z = (saturate(place.z) + inCell.w) * voxelLampScale.w;
    return min(1.0, ${MASK_GAIN}.0 * textureLod(voxelLampMasks, place, 0.0).r + inLevel.w);
  }
#endif
`;

/** A macro is not expanded inside itself, so this calls three's function and then dims its result. */
const masked = (name: string): string =>
  `#define ${name}(lamp, at, lit) ${name}(lamp, at, lit); voxelLamp++; if (lit.visible) ` +
  'lit.color *= voxelLampMask(vVoxelLampPoint, voxelLamps[2 * voxelLamp], voxelLamps[2 * voxelLamp + 1])\n';

/** The lines to replace in each stage of a lit shader, so that it masks lamps. */
export const LAMP_LINES = {
  vertex: {
    '#include <common>': `$&${POINT_FUNCTION}`,
    '#include <shadowmap_vertex>': `$&${VERTEX_POINT}`,
  },
  fragment: {
    '#include <lights_pars_begin>': `$&${POINT_FUNCTION}${MASK_FUNCTION}`,
    '#include <lights_fragment_begin>': `${FRAGMENT_START}${masked('getPointLightInfo')}${masked('getSpotLightInfo')}$&`,
  },
};

export function addLampUniforms(shader: Shader, masks: LampMasks): void {
  const { uniforms } = shader;
  const vectors: number[] = [];
  const append = ({ decay }: { decay: number }): void => {
    const cell = masks.cellOf(decay);
    const [inLevel, inCell] = [masks.inLevel[cell ?? 0], masks.inCell[cell ?? 0]];
    vectors.push(inLevel.x, inLevel.y, inLevel.z, Number(cell === undefined), inCell.x, inCell.y, inCell.z, cell ?? 0);
  };
  uniforms.voxelLamps = liveUniform(() => {
    vectors.length = 0;
    // The renderer keeps these lists up to date, in the order of the shader's loops.
    for (const list of ['pointLights', 'spotLights'])
      (shader.uniforms[list].value as { decay: number }[]).forEach(append);
    return vectors;
  });
  uniforms.voxelLampMasks = { value: masks.texture };
  uniforms.voxelLampScale = { value: masks.scale };
  uniforms.voxelLevelFromScene = { value: masks.levelFromScene };
}

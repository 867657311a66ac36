import type { Material } from 'three';

/** What GPUs have. Chromium's software rasteriser has 4. */
const FINE_SUBPIXEL_BITS = 8;

const VARYING = 'centroid varying vec2 vClipDepth;\n';

const WRITE_DEPTH = /* glsl */ `
  #ifdef USE_REVERSED_DEPTH_BUFFER
    gl_FragDepth = vClipDepth.x / vClipDepth.y;
  #else
    gl_FragDepth = 0.5 * vClipDepth.x / vClipDepth.y + 0.5;
  #endif
`;

/**
 * A coarse rasteriser gets the depth of long, thin triangles so wrong that specks of a moulding show through walls,
 * though it gets their varyings right. There the depth is taken from a varying. A GPU keeps its early depth test.
 */
export function useExactDepth(material: Material): void {
  const earlier = material.onBeforeCompile.bind(material);
  const key = material.customProgramCacheKey();
  material.customProgramCacheKey = () => `exact depth ${key}`;
  material.onBeforeCompile = (shader, renderer) => {
    earlier(shader, renderer);
    const gl = renderer.getContext();
    if (gl.getParameter(gl.SUBPIXEL_BITS) >= FINE_SUBPIXEL_BITS) return;
    shader.vertexShader =
      VARYING + shader.vertexShader.replace('#include <project_vertex>', '$&\nvClipDepth = gl_Position.zw;');
    shader.fragmentShader = VARYING + shader.fragmentShader.replace('void main() {', `$&${WRITE_DEPTH}`);
  };
}

import { Box3, BufferAttribute, type Material, Vector3 } from 'three';
import type { ModelPart } from './model-geometry.js';

// Culling relies on a prop drawing nothing outside its box. A rasteriser with a coarse grid breaks that: it gets the
// depth of thin triangles so wrong that specks of a hidden moulding show through walls. There the depth is taken from a
// varying, and a fragment whose varyings put it outside the box is discarded. A GPU keeps its early depth test.

/** What GPUs have. Chromium's software rasteriser has 4. */
const FINE_SUBPIXEL_BITS = 8;

/** The slack around the box, as a share of its longest edge. */
const SLACK = 0.005;

const VARYINGS = 'centroid varying vec2 vClipDepth;\ncentroid varying vec3 vInBox;\n';

const FRAGMENT = /* glsl */ `
  if (!all(lessThanEqual(abs(vInBox), vec3(1.0))) || !(vClipDepth.y > 0.0)) discard;
  #ifdef USE_REVERSED_DEPTH_BUFFER
    gl_FragDepth = vClipDepth.x / vClipDepth.y;
  #else
    gl_FragDepth = 0.5 * vClipDepth.x / vClipDepth.y + 0.5;
  #endif
`;

function extendShader(material: Material): void {
  const earlier = material.onBeforeCompile.bind(material);
  const key = material.customProgramCacheKey();
  material.customProgramCacheKey = () => `exact depth ${key}`;
  material.onBeforeCompile = (shader, renderer) => {
    earlier(shader, renderer);
    const gl = renderer.getContext();
    if (gl.getParameter(gl.SUBPIXEL_BITS) >= FINE_SUBPIXEL_BITS) return;
    shader.vertexShader = `${VARYINGS}attribute vec3 inBox;\n${shader.vertexShader}`.replace(
      '#include <project_vertex>',
      '$&\nvClipDepth = gl_Position.zw;\nvInBox = inBox;',
    );
    shader.fragmentShader = VARYINGS + shader.fragmentShader.replace('void main() {', `$&${FRAGMENT}`);
  };
}

/** Gives each vertex its place in the model's box, from -1 to 1, and each material the shader that reads it. */
export function useExactDepth(parts: ModelPart[]): ModelPart[] {
  const box = new Box3();
  const positionsOf = ({ geometry }: ModelPart): BufferAttribute => geometry.attributes.position as BufferAttribute;
  for (const part of parts) box.union(new Box3().setFromBufferAttribute(positionsOf(part)));
  const centre = box.getCenter(new Vector3()).toArray();
  const size = box.getSize(new Vector3()).toArray();
  const half = size.map((edge) => edge / 2 + SLACK * Math.max(...size));
  for (const part of parts) {
    const places = positionsOf(part).array.map((value, at) => (value - centre[at % 3]) / half[at % 3]);
    part.geometry.setAttribute('inBox', new BufferAttribute(places, 3));
  }
  new Set(parts.map(({ material }) => material)).forEach(extendShader);
  return parts;
}

import { type Material, Vector3 } from 'three';

const VARYING = 'varying vec3 vInModel;\n';

const DISCARD = /* glsl */ `
  #ifdef USE_LOGARITHMIC_DEPTH_BUFFER
    if (any(greaterThan(abs(vInModel), 1.01 * modelExtent + 0.001))) discard;
  #endif
`;

/**
 * Makes a prop draw nothing outside its model's box while the display has exact depth. A software rasteriser shades a
 * sliver that gains a pixel by rounding as if it reached there, so hidden mouldings show as specks through a wall.
 */
export function confineToModel(material: Material): void {
  const extent = new Vector3();
  const corner = new Vector3();
  material.onBeforeRender = ({ capabilities }, _scene, _camera, geometry) => {
    if (!capabilities?.logarithmicDepthBuffer) return;
    if (!geometry.boundingBox) geometry.computeBoundingBox();
    const { min, max } = geometry.boundingBox!;
    extent.max(max).max(corner.copy(min).negate());
  };
  const earlier = material.onBeforeCompile.bind(material);
  material.onBeforeCompile = (shader, renderer) => {
    earlier(shader, renderer);
    shader.uniforms.modelExtent = { value: extent };
    shader.vertexShader = VARYING + shader.vertexShader.replace('void main() {', '$&\nvInModel = position;');
    shader.fragmentShader = `${VARYING}uniform vec3 modelExtent;\n${shader.fragmentShader.replace('void main() {', `$&${DISCARD}`)}`;
  };
}

import { Box3, Mesh, type Material } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const VARYING = 'varying vec3 vInModel;\n';

/**
 * Loads models that draw nothing outside their box, as on a GPU. Chromium's software rasteriser snaps corners to a
 * sixteenth of a pixel, and shades a sliver that gains a pixel that way as if it reached there: hidden mouldings then
 * show as specks through the reference's walls.
 */
export class BoxedLoader extends GLTFLoader {
  override async parseAsync(data: ArrayBuffer | string, path: string) {
    const gltf = await super.parseAsync(data, path);
    const box = new Box3().setFromObject(gltf.scene);
    box.expandByScalar(0.005 * box.min.distanceTo(box.max));
    gltf.scene.traverse((object) => {
      if (object instanceof Mesh) confine(object.material, box);
    });
    return gltf;
  }
}

function confine(material: Material, { min, max }: Box3) {
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, { boxMin: { value: min }, boxMax: { value: max } });
    shader.vertexShader = VARYING + shader.vertexShader.replace('void main() {', '$& vInModel = position;');
    shader.fragmentShader = `${VARYING}uniform vec3 boxMin, boxMax;\n${shader.fragmentShader}`.replace(
      'void main() {',
      '$& if (clamp(vInModel, boxMin, boxMax) != vInModel) discard;',
    );
  };
}

import { DataTexture, IntType, type Material, MeshBasicMaterial, RGIntegerFormat } from 'three';
import { HIDDEN_TINT, type Tints } from './tints.js';

const NODES_PER_ROW = 1024;

/** In a node of the leaf tree, this takes the place of an axis if the node is a leaf. */
const LEAF = 3;

const FIND_TINT = /* glsl */ `
uniform highp isampler2D leafTree;
uniform float cutHeight;
varying vec3 vPoint;
int tintAt(vec3 point) {
  int node = 0;
  while (true) {
    ivec2 entry = texelFetch(leafTree, ivec2(node & ${NODES_PER_ROW - 1}, node >> ${Math.log2(NODES_PER_ROW)}), 0).xy;
    int axis = entry.x & 3;
    if (axis == ${LEAF}) return entry.y;
    node = (axis == 0 ? point.x : axis == 1 ? point.y : point.z) < float(entry.y) ? node + 1 : entry.x >> 2;
  }
}`;

// A face belongs to the leaf in front of it. The tops of cut walls are drawn dark.
const VOXEL_VERTEX = 'vPoint = (modelMatrix * vec4(transformed, 1.0)).xyz + 0.01 * normal;';
const VOXEL_FRAGMENT = /* glsl */ `
  vec4 tint = vec4(ivec4(tintAt(vPoint)) >> ivec4(0, 8, 16, 24) & 255) / 255.0;
  vec3 perceived = sqrt(outgoingLight);
  outgoingLight = pow2(mix(perceived, sqrt(tint.rgb) * (0.45 + 0.9 * luminance(perceived)), tint.a));
  if (abs(vPoint.y - cutHeight) < 0.03) outgoingLight = 0.003 + 0.02 * outgoingLight;`;

const PROP_VERTEX = 'vPoint = (modelMatrix * instanceMatrix * vec4(transformed, 1.0)).xyz;';
const PROP_FRAGMENT = `if (tintAt(vPoint) == ${HIDDEN_TINT}) outgoingLight *= vec3(0.12, 0.13, 0.17);`;

/** Tints the level by leaf. Each pixel looks its leaf up in a texture that holds the leaf tree. */
export class LeafShading {
  readonly uniforms = { leafTree: { value: treeTexture() }, cutHeight: { value: 0 } };

  setTints(tints: Tints | undefined): void {
    this.uniforms.leafTree.value.dispose();
    this.uniforms.leafTree.value = treeTexture(tints);
  }

  createMaterial(): Material {
    return this.extend(new MeshBasicMaterial(), VOXEL_VERTEX, VOXEL_FRAGMENT);
  }

  dimWhereHidden(material: Material): void {
    this.extend(material, PROP_VERTEX, PROP_FRAGMENT);
  }

  private extend(material: Material, vertex: string, fragment: string): Material {
    material.customProgramCacheKey = () => fragment;
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, this.uniforms);
      shader.vertexShader = `varying vec3 vPoint;\n${shader.vertexShader.replace('#include <project_vertex>', `$&\n${vertex}`)}`;
      shader.fragmentShader = `${FIND_TINT}\n${shader.fragmentShader.replace('#include <opaque_fragment>', `${fragment}\n$&`)}`;
    };
    return material;
  }
}

/** Copies the nodes of the tree, with each leaf's tint in place of its index. Without tints it is one clear leaf. */
function treeTexture(tints?: Tints): DataTexture {
  const nodes = tints?.tree.nodes ?? [LEAF, 0];
  const rows = Math.ceil(nodes.length / 2 / NODES_PER_ROW);
  const data = new Int32Array(2 * NODES_PER_ROW * rows);
  data.set(nodes);
  for (let at = 0; tints && at < nodes.length; at += 2)
    if (data[at] === LEAF) data[at + 1] = tints.values[data[at + 1]];
  return Object.assign(new DataTexture(data, NODES_PER_ROW, rows, RGIntegerFormat, IntType), { needsUpdate: true });
}

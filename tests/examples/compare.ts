export interface Comparison {
  /** Counts the pixels that differ between the frames with and without occlusion culling. */
  differing: number;
  /** Counts the distinct colours in the frame, so that two blank frames cannot pass. */
  colors: number;
  culledTriangles: number;
  plainTriangles: number;
}

/** A frame that was just drawn, and the triangles that the renderer counted in it. */
export interface Drawn {
  gl: WebGLRenderingContext | WebGL2RenderingContext;
  triangles: number;
}

/** Draws one frame with and without occlusion culling. */
export function compareFrames(draw: (occlusion: boolean) => Drawn): Comparison {
  const [culled, plain] = [true, false].map((occlusion) => {
    const { gl, triangles } = draw(occlusion);
    const bytes = new Uint8Array(4 * gl.drawingBufferWidth * gl.drawingBufferHeight);
    gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    return { triangles, pixels: new Uint32Array(bytes.buffer) };
  });
  return {
    differing: culled.pixels.filter((pixel, at) => pixel !== plain.pixels[at]).length,
    colors: new Set(plain.pixels).size,
    culledTriangles: culled.triangles,
    plainTriangles: plain.triangles,
  };
}

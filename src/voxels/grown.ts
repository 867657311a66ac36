/** A longer copy of a buffer. Doubling means that one which is reused soon stops allocating. */
export function grown(buffer: Int32Array, needed = buffer.length): Int32Array<ArrayBuffer> {
  const longer = new Int32Array(2 * needed);
  longer.set(buffer);
  return longer;
}

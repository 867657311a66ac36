import { deflateSync } from 'fflate';
import { packBlock } from './block.js';

/** Smaller blocks are compact already, and deflating them would triple the time to write and to read them. */
const MIN_DEFLATED_BYTES = 32 * 1024;

/**
 * A block, deflated where that pays. fflate, unlike zlib, gives the same bytes on every platform. Only the bake
 * imports this, so games carry no compressor.
 */
export function compressBlock(payload: Uint8Array): Uint8Array {
  return payload.length >= MIN_DEFLATED_BYTES ? deflateBlock(payload) : packBlock(payload);
}

/** Like `compressBlock`, but for a block of any size. */
export function deflateBlock(payload: Uint8Array): Uint8Array {
  const deflated = deflateSync(payload, { level: 1, mem: 4 });
  return packBlock(payload, deflated.length < payload.length ? deflated : undefined);
}

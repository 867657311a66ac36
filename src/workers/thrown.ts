import { type ErrorCode, VoxleafError } from '../voxels/errors.js';

// Comlink keeps only the name, message and stack of an Error, so a VoxleafError crosses threads as plain data.
interface Carried {
  voxleafCode: ErrorCode;
  message: string;
}

const isCarried = (thrown: unknown): thrown is Carried => thrown instanceof Object && 'voxleafCode' in thrown;

export const reviveError = (thrown: unknown): unknown =>
  isCarried(thrown) ? new VoxleafError(thrown.voxleafCode, thrown.message) : thrown;

/** The same methods, throwing what `reviveError` can restore on another thread. */
export const carryErrors = (api: object): object =>
  new Proxy(api, {
    get:
      (target, name) =>
      async (...args: unknown[]) => {
        try {
          return await Reflect.apply(Reflect.get(target, name), target, args);
        } catch (error) {
          throw error instanceof VoxleafError ? { voxleafCode: error.code, message: error.message } : error;
        }
      },
  });

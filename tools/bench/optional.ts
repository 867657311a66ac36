/** A suite throws this when something that it needs is missing. The other suites still run. */
export class Unavailable extends Error {}

/** Waits for work that imports a package which voxleaf does not install by itself. */
export function optional<Result>(name: string, work: Promise<Result>): Promise<Result> {
  return work.catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ERR_MODULE_NOT_FOUND' || !error.message.includes(`'${name}'`)) throw error;
    throw new Unavailable(`it needs the package ${name}: run "npm install --save-dev ${name}"`);
  });
}

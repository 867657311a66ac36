import { type GenerateOptions, type GeneratorKind, VoxleafError, bake, generate, writeVox } from 'voxleaf/bake';
import type { BakeFileOptions } from './bake-file.js';
import { hasPackName, writeAtomically } from './files.js';
import { byteSize, showingProgress } from './terminal.js';

export interface GenerateFlags extends GenerateOptions, Pick<BakeFileOptions, 'quality' | 'threads'> {
  output: string;
}

export async function generateCommand(kind: GeneratorKind, flags: GenerateFlags): Promise<void> {
  const { output, size, seed, quality, threads } = flags;
  if (!hasPackName(output) && !/\.vox$/i.test(output))
    throw new VoxleafError('input', `${output}: the name must end in .vox or .voxleaf`);
  const model = generate(kind, { size, seed });
  const bytes = hasPackName(output)
    ? await showingProgress((hooks) => bake(model, { quality, threads, ...hooks }))
    : writeVox(model);
  await writeAtomically(output, bytes);
  console.log(`Wrote ${output} (${byteSize(bytes.length)})`);
}

import { type GenerateOptions, type GeneratorKind, VoxleafError, generate, writeVox } from 'voxleaf/bake';
import type { BakeFileOptions } from './bake-file.js';
import { writeAtomically } from './files.js';
import { bakeAloud, hasPackName } from './input.js';
import { byteSize } from './terminal.js';

export interface GenerateFlags extends GenerateOptions, Pick<BakeFileOptions, 'quality' | 'threads'> {
  output: string;
}

export async function generateCommand(kind: GeneratorKind, flags: GenerateFlags): Promise<void> {
  const { output, size, seed, quality, threads } = flags;
  if (!hasPackName(output) && !/\.vox$/i.test(output))
    throw new VoxleafError('input', `${output}: the name must end in .vox or .voxleaf`);
  const model = generate(kind, { size, seed });
  const bytes = hasPackName(output) ? await bakeAloud(model, { quality, threads }) : writeVox(model);
  await writeAtomically(output, bytes);
  console.log(`Wrote ${output} (${byteSize(bytes.length)})`);
}

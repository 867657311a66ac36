// Writes level.schema.json from the built schema: `npm run schema`.
import { writeFileSync } from 'node:fs';
import { toJsonSchema } from '@valibot/to-json-schema';
import { levelSchema } from '../dist/src/import/level/schema.js';

const schema = {
  title: 'voxleaf level file',
  ...toJsonSchema(levelSchema, { typeMode: 'input' }),
};
writeFileSync(new URL('../level.schema.json', import.meta.url), JSON.stringify(schema));

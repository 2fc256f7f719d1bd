// Prints the JSON Schema for editors. `pnpm schema` saves it.

import { tools } from "@piw/tasks/internal";
import { toJsonSchema } from "@valibot/to-json-schema";
import { condition, inputPolicy, output } from "./field-shapes.ts";
import { specShape, stageShape } from "./shape.ts";

export const jsonSchema = toJsonSchema(specShape, {
	definitions: { stage: stageShape, condition, tools, inputPolicy, output },
});

if (process.argv[1] === import.meta.filename) console.log(JSON.stringify(jsonSchema));

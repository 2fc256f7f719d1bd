// Prints the JSON Schema for editors. `pnpm schema` saves it.

import { tools } from "@piw/tasks/internal";
import { toJsonSchema } from "@valibot/to-json-schema";
import { DESCRIPTIONS } from "./descriptions.ts";
import { condition, inputPolicy, output } from "./field-shapes.ts";
import { specShape, stageShape } from "./shape.ts";

export const jsonSchema = toJsonSchema(specShape, {
	definitions: { stage: stageShape, condition, tools, inputPolicy, output },
});

/** The name in `DESCRIPTIONS` that each key got, by the key's path. */
export const described = new Map();

function describeKeys(schema, parents) {
	const { properties = {}, anyOf = [], items, additionalProperties } = schema;
	for (const inner of [...anyOf, items, additionalProperties]) {
		if (inner) describeKeys(inner, parents);
	}
	const kind = parents.at(-1) === "stage" && (properties.type?.const ?? "helper");
	for (const [key, property] of Object.entries(properties)) {
		const path = [...(kind ? [kind] : parents), key];
		const endings = path.map((_, start) => path.slice(start).join("."));
		const name = endings.find((ending) => Object.hasOwn(DESCRIPTIONS, ending));
		described.set(endings[0], name);
		property.description = DESCRIPTIONS[name];
		describeKeys(property, path);
	}
}

for (const [name, schema] of Object.entries({ spec: jsonSchema, ...jsonSchema.$defs })) {
	describeKeys(schema, [name]);
}

if (process.argv[1] === import.meta.filename) console.log(JSON.stringify(jsonSchema));

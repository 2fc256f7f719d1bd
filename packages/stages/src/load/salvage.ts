import { isJsonObject, type JsonObject, type JsonValue } from "@piw/engine";
import { type Place, type Problem, problemsWith } from "@piw/tasks/internal";
import { type Spec, specShape } from "../spec/shape.ts";

const MAX_PASSES = 8;

function isStagePlace(at: Place): boolean {
	return at.at(-1) === "onExhausted" || (at.at(-2) === "stages" && typeof at.at(-1) === "number");
}

function nodeAt(root: JsonValue, at: Place): JsonValue | undefined {
	return at.reduce<JsonValue | undefined>((node, key) => (node as JsonObject)?.[key], root);
}

/** Takes the broken part out, and returns its place. A stage keeps its id, for others to name. */
function cut(spec: JsonObject, at: Place, pass: JsonValue): Place {
	const key = at.at(-1);
	if (key === undefined) return at;
	const parentAt = at.slice(0, -1);
	const parent = nodeAt(spec, parentAt) as JsonObject | undefined;
	if (typeof parent !== "object" || parent === null) return at;
	if (isStagePlace(at)) {
		const id = (parent[key] as JsonObject | null)?.id;
		const usable = typeof id === "string" && /^[\w-]+$/.test(id);
		parent[key] = { id: usable ? id : `stage-${at.join("-")}`, type: "single" };
		return at;
	}
	const wasThere = Object.hasOwn(Object(nodeAt(pass, parentAt)), key);
	if (typeof key === "number" || !wasThere) return cut(spec, parentAt, pass);
	delete parent[key];
	return at;
}

/**
 * Cuts a malformed spec down to a well-formed one, so that its references can be checked in the
 * same go as its shape. `removed` lists the places that no longer hold what the author wrote.
 */
export function salvage(
	input: JsonValue,
	problems: Problem[],
): { spec: Spec; removed: Place[] } | undefined {
	if (!isJsonObject(input)) return undefined;
	const spec: JsonObject = { ...structuredClone(input), schemaVersion: 1 };
	const removed: Place[] = [];
	let left = problems.length > 0 ? problemsWith(specShape, spec) : [];
	for (let pass = 0; left.length > 0; pass++) {
		if (pass === MAX_PASSES) return undefined;
		const before = structuredClone(spec);
		for (const { at } of left) removed.push(cut(spec, at, before));
		left = problemsWith(specShape, spec);
	}
	return { spec: spec as Spec, removed };
}

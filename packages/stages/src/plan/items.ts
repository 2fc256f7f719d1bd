import { isJsonObject, type JsonValue } from "@piw/engine";
import type { Source } from "@piw/tasks/internal";
import { outputOf, quote, suggest, valueAt } from "@piw/tasks/internal";
import type { ForeachStage } from "../compile/compiled.ts";
import type { Sources } from "../steps/sources.ts";
import { cleanId } from "../steps/task-state.ts";

const MAX_ITEMS = 100_000;

/** The key that an item's own `id` gives its task, if it has one. */
export function keyById(stage: ForeachStage, item: JsonValue): string | undefined {
	const id = isJsonObject(item) && typeof item.id === "string" ? cleanId(item.id) : "";
	// `STAGE.item` is the lead task's key.
	return id === "" || id === "item" ? undefined : `${stage.id}.${id}`;
}

export function itemLimit(stage: ForeachStage): number {
	return Math.min(stage.items.maxItems ?? MAX_ITEMS, MAX_ITEMS);
}

/** A loop or a controller supplies several unlike tasks. The last that has the path is the one meant. */
function producersOf(stage: ForeachStage, sources: Sources): readonly Source[] {
	const { source, path } = stage.items;
	const { list } = sources.of([source]);
	if (sources.stage(source)?.kind === "foreach") return list;
	const having = list.findLast(({ task }) => valueAt(outputOf(task)?.control, path) !== undefined);
	return having ? [having] : list.slice(-1);
}

/** A fan-out's items by task key, in order, or the reason why it cannot go ahead. */
export function listItems(stage: ForeachStage, sources: Sources): Map<string, JsonValue> | string {
	const { path } = stage.items;
	const items = new Map<string, JsonValue>();
	for (const { task } of producersOf(stage, sources)) {
		const control = outputOf(task)?.control;
		const array = valueAt(control, path);
		if (!Array.isArray(array)) {
			if (stage.partial || !control) continue;
			const arrays = Object.keys(control).filter((key) => Array.isArray(control[key]));
			return `The control of ${task.key} has no array at ${path}.${suggest(
				path,
				arrays.map((key) => `$.${key}`),
			)}`;
		}
		for (const item of array) {
			const key =
				keyById(stage, item) ?? `${stage.id}.item-${String(items.size + 1).padStart(3, "0")}`;
			if (items.has(key))
				return `Two items at ${path} would both be task ${quote(key)}. Their ids must differ.`;
			items.set(key, item);
		}
	}
	const limit = itemLimit(stage);
	return items.size > limit
		? `There are ${items.size} items at ${path}, and maxItems is ${limit}.`
		: items;
}

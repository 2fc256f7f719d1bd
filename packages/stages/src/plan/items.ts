import { isDeepStrictEqual } from "node:util";
import { isJsonObject, type JsonValue } from "@piw/engine";
import { outputOf, quote, type Source, suggest, valueAt } from "@piw/tasks/internal";
import type { ForeachStage } from "../compile/compiled.ts";
import { cleanId, keyApart } from "../steps/keys.ts";
import type { Sources } from "../steps/sources.ts";

const MAX_ITEMS = 100_000;

type Items = ReadonlyMap<string, JsonValue>;

export const itemIdOf = (item: JsonValue | undefined): string | undefined =>
	isJsonObject(item) && typeof item.id === "string" ? item.id : undefined;

/** The key that an item's own `id` gives its task, if it has one. */
export function keyById(stage: ForeachStage, item: JsonValue): string | undefined {
	const id = cleanId(itemIdOf(item) ?? "");
	// `STAGE.item` is the lead task's key.
	return id === "" || id === "item" ? undefined : `${stage.id}.${id}`;
}

/** The keys that an item may have. Different ids can be cleaned to one, and the first item gets that. */
export function* keysFor(usual: string, item: JsonValue): Generator<string> {
	yield usual;
	yield keyApart(usual, itemIdOf(item));
	yield keyApart(usual, item);
}

/** Gives each item a key. One that is in `held` keeps the key under which its task was made. */
function assignKeys(stage: ForeachStage, all: JsonValue[], held: Items): Items | string {
	const usual = all.map(
		(item, index) =>
			keyById(stage, item) ?? `${stage.id}.item-${String(index + 1).padStart(3, "0")}`,
	);
	const keys: string[] = [];
	const taken = new Map<string, JsonValue>();
	for (const isHeld of held.size > 0 ? [true, false] : [false]) {
		for (const [index, item] of all.entries()) {
			for (const key of keys[index] === undefined ? keysFor(usual[index] as string, item) : []) {
				if (isDeepStrictEqual(taken.get(key), item)) {
					return `The item of task ${quote(key)} is at ${stage.items.path} twice. List it once.`;
				}
				if (taken.has(key) || (isHeld && !isDeepStrictEqual(held.get(key), item))) continue;
				taken.set(key, item);
				keys[index] = key;
				break;
			}
			if (!isHeld && keys[index] === undefined)
				return `Too many items have the id ${quote(itemIdOf(item) ?? "")}.`;
		}
	}
	return new Map(all.map((item, index) => [keys[index] as string, item]));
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
export function listItems(stage: ForeachStage, sources: Sources, held: Items): Items | string {
	const { path } = stage.items;
	const all: JsonValue[] = [];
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
		for (const item of array) all.push(item);
	}
	const limit = itemLimit(stage);
	return all.length > limit
		? `There are ${all.length} items at ${path}, and maxItems is ${limit}.`
		: assignKeys(stage, all, held);
}

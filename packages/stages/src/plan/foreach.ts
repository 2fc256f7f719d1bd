import { isDeepStrictEqual } from "node:util";
import { familiarNames, type JsonValue, type PlanChange, type Task } from "@piw/engine/internal";
import type { PartialItems, StageTaskOutput } from "@piw/tasks/internal";
import { canWrite, commitsOf, inputHash, seenFrom, type Upstream } from "@piw/tasks/internal";
import { type ForeachStage, leadKey } from "../compile/compiled.ts";
import { waitsFor } from "../compile/outline.ts";
import { leavesOf } from "../spec/conditions.ts";
import { prepareAgentStep } from "../steps/agent-step.ts";
import type { StageKind } from "../steps/stage-run.ts";
import { dataOf, fellShort, isLeftOut, isLive } from "../steps/task-state.ts";
import { allEnded, skipStage } from "./gate.ts";
import { type ItemInputs, itemInputs } from "./item-inputs.ts";
import { itemIdOf, itemLimit, keyById, keysFor, listItems } from "./items.ts";

const MAX_LABEL_CHARS = 120;

function summarize(
	stage: ForeachStage,
	members: string[],
	tasks: Task[],
	leftOut: number,
): StageTaskOutput {
	const completed = tasks.filter(({ status }) => status === "completed").length;
	const skipped = tasks.filter(isLeftOut).length;
	const digest = `${stage.id}: ${completed} of ${members.length} items completed${skipped ? `, ${skipped} skipped` : ""}.${leftOut > 0 ? ` This is a pilot, which left out ${leftOut} more.` : ""}`;
	const failed = members.length - completed - skipped;
	const counts = { total: members.length, completed, failed, ...(skipped > 0 && { skipped }) };
	return {
		control: { schema: "foreach-result-v1", digest, ...counts, ...(leftOut > 0 && { leftOut }) },
		analysis: digest,
		refs: [],
		members,
	};
}

/** One task for each item. The lead task adds them, and completes when they have all ended. */
export const foreach: StageKind<ForeachStage> = async (stage, run) => {
	const { context, sources } = run;
	const step = await prepareAgentStep(run, stage.id, stage);
	const lead = leadKey(stage);
	/** Items published early, by task key. */
	const early = new Map<string, { item: JsonValue; producer: string }>();
	let waiting: PlanChange[] = [];
	let final: ReturnType<typeof listItems> | undefined;
	let shared: ItemInputs | undefined;
	run.recheck.expect(stage.id, step.identity);

	const upstream = (): Upstream => seenFrom(stage.agent, run.upstreamOf(stage));
	const sharedBy = (task: Task): ItemInputs =>
		(shared ??= itemInputs(stage, sources.seenBy(task), commitsOf(upstream())));
	function add(key: string, item: JsonValue): PlanChange {
		const data = { item };
		const name = keyById(stage, item) ? undefined : familiarNames({ data })[0];
		const label = name?.slice(0, MAX_LABEL_CHARS).toWellFormed();
		return {
			type: "add",
			task: { key, label, group: stage.id, parent: lead, ...step.definition, data },
		};
	}
	const supersede = ({ key }: Task): PlanChange => ({ type: "supersede", key });

	function brokenPromise(items: ReadonlyMap<string, JsonValue>): string | undefined {
		for (const [key, { item, producer }] of early) {
			if (context.task(producer)?.status !== "completed") continue;
			if (!isDeepStrictEqual(items.get(key), item)) {
				return `${producer} published the item of ${key} early, then changed or dropped it. A resume will use the final items.`;
			}
		}
		return undefined;
	}

	/** A pilot takes the first items, unless others were published early and have tasks already. */
	function withinLimit(keys: string[]): Set<string> {
		const { limit = Infinity } = context;
		if (keys.length <= limit) return new Set(keys);
		const begun = keys.filter((key) => isLive(context.task(key)));
		const taken = new Set([...new Set([...begun, ...keys])].slice(0, limit));
		return new Set(keys.filter((key) => taken.has(key)));
	}

	/** Brings the stage's tasks into line with its source's final items. */
	function expand(): { changes: PlanChange[]; keys: string[]; leftOut?: number } {
		final ??= listItems(
			stage,
			sources,
			new Map([
				...run.childrenOf(lead).map((task) => [task.key, dataOf(task).item ?? null] as const),
				...Array.from(early, ([key, { item }]) => [key, item] as const),
			]),
		);
		const items = final;
		const message =
			typeof items === "string"
				? `${items} For a new list, rerun from ${stage.items.source}.`
				: brokenPromise(items);
		if (typeof items === "string" || message) {
			const rerunFrom = typeof items === "string" ? stage.items.source : undefined;
			return {
				changes: [
					{ type: "block", key: lead, detail: "foreach_expansion_blocked", message, rerunFrom },
				],
				keys: [],
			};
		}
		const keys = withinLimit([...items.keys()]);
		const outdated = run
			.childrenOf(lead)
			.filter(
				(task) => !keys.has(task.key) || !isDeepStrictEqual(items.get(task.key), dataOf(task).item),
			);
		const replaced = new Set(outdated.map(({ key }) => key));
		const changes = outdated.map(supersede);
		for (const key of keys) {
			if (replaced.has(key) || !isLive(context.task(key)))
				changes.push(add(key, items.get(key) ?? null));
		}
		return { changes, keys: [...keys], leftOut: items.size - keys.size };
	}

	function offer(producer: Task, { path, items }: PartialItems): PlanChange[] {
		const { streaming, items: wanted } = stage;
		if (!streaming || producer.group !== wanted.source || path !== wanted.path) return [];
		// Whatever else could keep the stage from running must be known before anything is spent.
		const others = waitsFor(stage).filter((id) => id !== wanted.source);
		const source = sources.stage(wanted.source);
		const mayEdit = source && "agent" in source && canWrite(source.agent);
		const needsTheEnd =
			leavesOf(stage.when).some((leaf) => leaf.stage === wanted.source) ||
			stage.agent.worktree?.fromUpstream ||
			(stage.agent.follows && mayEdit);
		if (needsTheEnd || context.task(lead)?.status !== "pending") return [];
		if (!allEnded(sources, others) || skipStage(sources, stage, others)) return [];
		for (const item of items) {
			const usual = keyById(stage, item);
			// An id that was published before is passed over, whatever comes with it this time.
			const isOurs = (key: string) => !early.has(key) || itemIdOf(early.get(key)?.item) === item.id;
			const key = usual && keysFor(usual, item).find(isOurs);
			if (
				key === undefined ||
				early.has(key) ||
				early.size >= Math.min(itemLimit(stage), context.limit ?? Infinity)
			)
				continue;
			early.set(key, { item, producer: producer.key });
			waiting.push(add(key, item));
		}
		if (waiting.length < streaming.minChunk) return [];
		const released = waiting;
		waiting = [];
		return released;
	}

	return {
		lead: { structural: true },
		ready(task) {
			if (task.key !== lead) {
				const { others, shown, recall } = sharedBy(task);
				const particulars = [dataOf(task).item ?? null, shown];
				const hash = inputHash(step.identity, others, particulars);
				const check = run.recheck.from(() => ({
					placement: stage.agent,
					upstream: upstream(),
					recall,
				}));
				return [{ type: "hash", key: task.key, inputHash: hash, anyKey: true, check }];
			}
			const { changes, keys, leftOut = 0 } = expand();
			if (changes.length > 0) return changes;
			return [
				{
					type: "complete",
					key: lead,
					output: summarize(stage, keys, run.childrenOf(lead), leftOut),
				},
			];
		},
		execute: (task, attempt) =>
			step.run(task, attempt, { upstream: upstream(), recall: sharedBy(task).recall }),
		resume(stale) {
			const children = run.childrenOf(lead);
			if (stale || context.task(lead)?.status === "blocked") return children.map(supersede);
			return children.filter(fellShort).map(({ key }) => ({ type: "retry", key }));
		},
		offer,
		upstreamEnded() {
			// The lead task is not ready while early items run, and the rest should not wait for them.
			if (early.size === 0 || context.task(lead)?.status !== "pending") return [];
			if (!allEnded(sources, waitsFor(stage))) return [];
			if (!skipStage(sources, stage)) return expand().changes;
			return run
				.childrenOf(lead)
				.filter(({ status }) => status === "pending")
				.map(supersede);
		},
	};
};

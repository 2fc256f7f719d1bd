import { type Agent, isJsonObject, type JsonObject, type JsonValue, type Task } from "@piw/engine";
import { type CompiledWorkflow, type OutputRules, withSteps } from "../compile/compiled.ts";
import { testsOf } from "../conditions.ts";
import { hashOf } from "../hash.ts";
import { valueAt, withValueAt } from "../json-path.ts";
import type { OutputContract } from "../output/contract.ts";
import { formatSections, type Sections } from "../output/sections.ts";
import type { StageRun } from "../plan/stage-run.ts";
import type { ReadRule } from "../spec/field-shapes.ts";
import { type LedgerRow, readArtifact } from "../tasks/artifact-read.ts";
import { clip } from "../tasks/manifest.ts";
import { requestFor, satisfies } from "../tasks/required-reads.ts";
import { exampleOf } from "./example.ts";

const VARIANTS_TRIED = 8;
const NOTICE = "Dry run: no model wrote this.";

interface StandInWork {
	output: OutputRules;
	contract: OutputContract;
	reads: readonly ReadRule[];
	ledger: readonly LedgerRow[];
	record(row: LedgerRow): void;
}

/** What later stages look for in a stage's control, with a value that would serve each. */
function demandsOn(
	workflow: CompiledWorkflow,
	stageId: string,
	seed: string,
): [string, JsonValue][] {
	return workflow.stages.flatMap(withSteps).flatMap((stage) => {
		const demands: [string, JsonValue][] = [];
		if (stage.kind === "foreach" && stage.items.source === stageId) {
			demands.push([stage.items.path, [1, 2].map((n) => ({ id: `item-${seed}-${n}` }))]);
		}
		for (const leaf of testsOf(stage)) {
			if (leaf.stage !== stageId || leaf.exists === false) continue;
			const list =
				leaf.lengthEquals === undefined
					? NOTICE
					: Array(Math.min(leaf.lengthEquals, 1000)).fill(NOTICE);
			demands.push([leaf.path, leaf.equals === undefined ? list : leaf.equals]);
		}
		if (!("inputs" in stage) || !stage.sources.includes(stageId)) return demands;
		const read = stage.inputs.requiredReads.flatMap(({ source, artifact, path }) =>
			source === stageId && artifact === "control" && path ? path : [],
		);
		for (const path of [...read, ...(stage.inputs.projection?.include ?? [])])
			demands.push([path, "sample"]);
		return demands;
	});
}

function complete(given: JsonObject, rules: OutputRules): Sections {
	const parts = isJsonObject(given.control) ? given : {};
	return {
		control: {
			schema: "stage-control-v1",
			digest: clip(NOTICE, rules.maxDigestChars),
			...(isJsonObject(given.control) ? given.control : given),
		},
		analysis: typeof parts.analysis === "string" ? parts.analysis : NOTICE,
		refs: Array.isArray(parts.refs)
			? parts.refs
			: Array.from({ length: rules.minRefs }, (_, n) => `dry-run-${n + 1}`),
	};
}

function generate(run: StageRun, task: Task, { output, contract }: StandInWork): Sections {
	const seed = Buffer.from(hashOf(task.key), "base64url").toString("hex", 0, 4);
	if (output.controlSchema === undefined) {
		// With no schema to contradict, any path may be right.
		let control: JsonValue = complete({}, output).control;
		const demands = demandsOn(run.workflow, task.group, seed);
		for (const [path, value] of demands.sort(
			([a, x], [b, y]) => b.length - a.length || Number(x === "sample") - Number(y === "sample"),
		)) {
			if (valueAt(control, path) === undefined) control = withValueAt(control, path, value);
		}
		return complete({ control }, output);
	}
	const candidate = (variant: number): Sections => {
		const example = exampleOf(output.controlSchema ?? true, { seed, variant });
		const control = isJsonObject(example) ? example : {};
		if (typeof control.digest === "string")
			control.digest = clip(control.digest, output.maxDigestChars);
		return complete({ control }, output);
	};
	for (let variant = 0; variant < VARIANTS_TRIED; variant++) {
		const sections = candidate(variant);
		if (contract(sections).problems.length === 0) return sections;
	}
	return candidate(0);
}

/** Takes an agent's place in a dry run. It makes the required reads, then gives an answer to be checked. */
export function createStandIn(run: StageRun, task: Task, work: StandInWork): Agent {
	return {
		async send() {
			const sources = run.sources.for(task);
			// The most exacting reads go first, since they may serve the others too.
			for (const rule of work.reads.toSorted(
				(a, b) => Object.keys(b).length - Object.keys(a).length,
			)) {
				const made = work.ledger.filter((row) => satisfies(row, rule, sources)).length;
				for (let left = (rule.count ?? 1) - made; left > 0; left--) {
					work.record(readArtifact(run.context, sources, requestFor(rule)).row);
				}
			}
			const fixture = [task.key, task.group]
				.map((name) => run.request.fixtures?.[name])
				.find(isJsonObject);
			return {
				text: formatSections(fixture ? complete(fixture, work.output) : generate(run, task, work)),
			};
		},
	};
}

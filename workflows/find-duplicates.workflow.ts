import { action, compute, defineWorkflow, notify } from "@piw/engine";
import * as v from "valibot";
import { type Batch, hashBatch } from "./find-duplicates/hash-batch.ts";
import { describeFindings, headlineOf } from "./find-duplicates/message.ts";
import { type Scan, scanFolder } from "./find-duplicates/scan.ts";
import { type Findings, tally } from "./find-duplicates/tally.ts";
import { fields, readShape, text, wholeNumberFrom } from "./lib/input-shape.ts";
import { resolveTypedPath } from "./lib/typed-path.ts";

const inputShape = v.pipe(
	fields({
		task: v.optional(text()),
		folder: v.optional(text()),
		minBytes: v.optional(wholeNumberFrom(1, Number.MAX_SAFE_INTEGER), 1),
		top: v.optional(wholeNumberFrom(1, 1_000_000), 3),
	}),
	v.check(({ task, folder }) => !(task && folder), "must name one folder: task or folder"),
	v.transform(({ task, folder, ...rest }) => ({ folder: folder ?? task ?? ".", ...rest })),
);

/** Finds files with equal contents under a folder, and the space they waste. It changes nothing. */
export default defineWorkflow<v.InferOutput<typeof inputShape>>({
	name: "find-duplicates",
	input: (raw) => readShape(inputShape, raw, "input"),
	title: ({ input }) => `Duplicate files in ${input.folder}`,
	startAt: "scan",
	// Batches grow with the job, so that the largest job makes about 3,000 of them.
	maxSteps: 10_000,
	nodes: {
		scan: action({
			statusDetail: "listing files by size",
			timeoutMs: null,
			run: (context) => {
				const { folder, minBytes } = context.input;
				return scanFolder(context, resolveTypedPath(context.cwd, folder), minBytes);
			},
		}),
		compare: action({
			statusDetail: "hashing files of equal size",
			timeoutMs: null,
			run: (context) => {
				const { scan, compare } = context.outputs as { scan: Scan; compare?: Batch };
				return hashBatch(context, scan, compare);
			},
		}),
		tally: compute({
			run: ({ input, outputs, state }) => {
				const batches = state.steps
					.filter(({ nodeId, outcome }) => nodeId === "compare" && outcome === "ok")
					.map(({ output }) => output as Batch);
				return tally(outputs.scan as Scan, batches, input.top);
			},
		}),
		report: notify({
			kind: "final",
			message: ({ outputs }) => describeFindings(outputs.tally as Findings),
		}),
		finish: compute({
			run: ({ outputs }) => {
				const findings = outputs.tally as Findings;
				return { summary: headlineOf(findings), ...findings };
			},
		}),
	},
	edges: [
		{ from: "scan", to: "compare" },
		{ from: "compare", switch: { on: "$.more", cases: { true: "compare", false: "tally" } } },
		{ from: "tally", to: "report" },
		{ from: "report", to: "finish" },
	],
});

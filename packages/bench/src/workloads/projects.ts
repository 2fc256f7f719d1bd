// Workflows of any size for `piw run`, with default settings. None calls a model.
import assert from "node:assert/strict";
import { createSandbox, piwCommand, type Sandbox } from "@piw/testing";
import { costOf } from "../harness/process-cost.ts";

/** Its result holds `counted SIZE`. */
export type Project = (size: number) => { files: Record<string, string | object>; args: string[] };

/** The most stages that may stand side by side. */
const GROUP = 1_000;
const HELPERS = {
	"w/one.mjs": "export default () => ({ count: 1 });",
	"w/sum.mjs": `export default ({ sources }) => {
	const count = Object.values(sources).reduce((sum, one) => sum + one.count, 0);
	return { count, digest: "counted " + count };
};`,
};

const specOf = (stages: object[]): object => ({ schemaVersion: 1, artifactGraph: { stages } });
const helper = (id: string, file: string, from: string[] = []): object => ({
	id,
	support: { uses: `./${file}.mjs` },
	...(from.length > 0 ? { from } : { after: [] }),
});
const idsOf = (length: number, prefix: string): string[] =>
	Array.from({ length }, (_, n) => `${prefix}${n}`);

export const series: Project = (size) => ({
	args: ["series.workflow.js"],
	files: {
		"series.workflow.js": `import { compute, defineWorkflow } from "@piw/engine";
const run = ({ outputs }) => {
	const count = (outputs.step?.count ?? 0) + 1;
	return { count, last: count === ${size} };
};
export default defineWorkflow({
	name: "series",
	startAt: "step",
	maxSteps: ${size + 1},
	nodes: { step: compute({ run }), last: compute({ run: ({ outputs }) => "counted " + outputs.step.count }) },
	edges: [{ from: "step", switch: { on: "$.last", cases: { false: "step", true: "last" } } }],
});`,
	},
});

export const fanOut: Project = (size) => {
	const gathered = (ids: string[]): object[] => [
		...ids.map((id) => helper(id, "one")),
		helper("sum", "sum", ids),
	];
	const groups = idsOf(Math.ceil(size / GROUP), "group");
	// A stage's list holds its gathering stage too.
	const halves = groups.flatMap((id) => [`${id}a`, `${id}b`]).slice(0, size);
	const stages = gathered(idsOf(size / halves.length, "item"));
	const dags = halves.map((id) => ({ id, type: "dag", after: [], stages }));
	return {
		args: ["w/spec.json", "Count."],
		files: { ...HELPERS, "w/spec.json": specOf([...dags, helper("total", "sum", halves)]) },
	};
};

/** Side by side, and under one budget. */
export const nested: Project = (size) => ({
	args: ["outer.js", "--budget-usd", "100"],
	files: {
		"workflows/inner/one.mjs": HELPERS["w/one.mjs"],
		"workflows/inner/spec.json": specOf([helper("only", "one")]),
		"outer.js": `export const meta = { name: "outer", description: "Runs many." };
const all = await parallel(Array.from({ length: ${size} }, (_, n) => () => workflow("inner", { task: "Run " + n })));
return "counted " + all.reduce((sum, one) => sum + one.count, 0);`,
	},
});

export async function createProject(project: Project, size: number): Promise<Sandbox> {
	const box = await createSandbox({ files: project(size).files });
	await box.run(["sh", "-c", "git init -q && git add . && git commit -qm Start"]);
	return box;
}

/** Milliseconds from launch to exit. */
export async function timeIn(box: Sandbox, project: Project, size: number): Promise<number> {
	const { seconds, stdout } = await costOf(box, piwCommand(["run", ...project(size).args]));
	assert.match(stdout, new RegExp(`counted ${size}\\b`));
	return seconds * 1000;
}

/** Times the first run of a new project. */
export async function timeProject(project: Project, size: number): Promise<number> {
	const box = await createProject(project, size);
	return timeIn(box, project, size).finally(box.close);
}

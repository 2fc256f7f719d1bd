import assert from "node:assert/strict";
import { createSandbox, type ModelScript } from "@piw/testing";
import { type Benchmark, inTurns } from "../harness/benchmark.ts";
import { count, figure } from "../harness/rows.ts";

const ROUNDS = 5;
const READS = 10;
const DONE = `<control>{"digest": "Done."}</control><analysis>Done.</analysis><refs>[]</refs>`;

const pathsOf = (item: string): string[] =>
	Array.from({ length: READS }, (_, file) => `src/${item}/${file}.js`);

const reader: ModelScript = ({ prompt, toolResults }) => {
	const paths = pathsOf(/Read (\w+)\./.exec(prompt)?.[1] ?? "");
	const toolCalls = paths.map((path) => ({ name: "read", input: { path } }));
	return toolResults.length > 0 ? DONE : { toolCalls };
};

function filesFor(items: string[]): Record<string, string | object> {
	const stages = [
		{ id: "list", support: { uses: "./list.mjs", options: items, reads: "sources" } },
		{
			id: "scan",
			type: "foreach",
			from: { source: "list", path: "$.items" },
			each: { prompt: `Read \${item}.` },
		},
	];
	const sources = items.flatMap(pathsOf).map((path) => [path, `// ${path}\n`.repeat(200)]);
	return {
		...Object.fromEntries(sources),
		"workflows/scan/spec.json": { schemaVersion: 1, artifactGraph: { stages } },
		"workflows/scan/list.mjs": "export default ({ options }) => ({ items: options });",
	};
}

export const rerun: Benchmark = {
	name: "rerun",
	async run({ smoke }) {
		const items = Array.from({ length: smoke ? 2 : 1_000 }, (_, index) => `m${index}`);
		const box = await createSandbox({ files: filesFor(items), script: reader });
		try {
			const { json } = await box.piwJson<{ runId: string }>(["run", "scan", "Go."]);
			const timed =
				(...flags: string[]) =>
				async (): Promise<number> => {
					const began = performance.now();
					const { exitCode, stderr } = await box.piw(["rerun", json.runId, ...flags]);
					const seconds = (performance.now() - began) / 1000;
					assert.equal(exitCode, 0, stderr);
					return seconds;
				};
			const { checked, kept } = await inTurns(smoke ? 1 : ROUNDS, {
				checked: timed(),
				kept: timed("--keep", "scan"),
			});
			assert.equal(box.model.requests.length, 2 * items.length);
			const checks = checked.map((seconds, round) => Math.max(0, seconds - (kept[round] ?? 0)));
			return [
				figure("`piw rerun`, from launch to exit", checked, " s"),
				figure("The same with `--keep`, which checks nothing", kept, " s"),
				figure(`Checking ${count(items.length * READS)} reads`, checks, " s", { atMost: 2 }),
			];
		} finally {
			await box.close();
		}
	},
};

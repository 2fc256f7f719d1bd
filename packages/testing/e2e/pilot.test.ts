import { expect, it } from "vitest";
import { useSandbox } from "../src/index.ts";

const FILES = Array.from({ length: 10 }, (_, n) => `lib/f${n}.js`);
const each = (id, source, prompt) => ({
	id,
	type: "foreach",
	agent: "scout",
	from: { source, path: "$.files" },
	inputKeys: ["style"],
	each: { prompt },
});
const STAGES = {
	"workflows/w/spec.json": {
		schemaVersion: 1,
		input: { style: "plain", other: 1 },
		artifactGraph: {
			stages: [
				{ id: "list", support: { uses: "./list.mjs" } },
				each("edit", "list", "Edit."),
				each("check", "edit", "Check."),
				{ id: "sum", type: "reduce", agent: "scout", from: "check", prompt: "Sum up." },
			],
		},
	},
	"workflows/w/list.mjs": `export default () => ({ files: ${JSON.stringify(FILES)} });`,
};
const SCRIPT = {
	"workflows/w.js": `export const meta = { name: "w", description: "d" };
const files = ${JSON.stringify(FILES)};
await pipeline(files,
	(file) => agent("Edit " + file + (args.style ?? ""), { label: file, phase: "edit" }),
	(_, file) => agent("Check " + file, { label: "check", phase: "check" }));
return agent("Sum up " + args.task, { phase: "sum" });`,
};

// Each request costs the same, so the whole can be known exactly.
function reply({ prompt }) {
	const files = [`out-${/f\d/.exec(prompt.split("Your item").at(-1))}`];
	const control = JSON.stringify({ schema: "x", digest: "ok", files, findings: [] });
	const text = `<control>${control}</control><analysis>A.</analysis><refs>[]</refs>`;
	return { text, usage: { input: 1000, output: 100 } };
}

it.each([
	["stages", STAGES],
	["a script", SCRIPT],
])(
	"pilots %s, tells the cost of the whole, and then pays for each thing once",
	async (_, files) => {
		const box = await useSandbox({ files, script: reply });
		async function paid(...args) {
			const before = box.model.requests.length;
			const { json, exitCode } = await box.piwJson(args);
			return { ...json, exitCode, requests: box.model.requests.length - before };
		}
		const input = ["--input-json", '{"other": 2}'];
		const pilot = await paid(
			"run",
			"w",
			"Go.",
			...input,
			"--limit",
			"2",
			"--model",
			"scripted/paid",
			"--fail-on",
			"low",
		);
		expect(pilot).toMatchObject({
			status: "completed",
			exitCode: 1,
			requests: 5,
			pilot: { cuts: [{ name: "edit", ran: 2, total: 10 }], whole: { tokens: 21 * 1100 } },
		});
		expect(pilot.pilot.whole.costUsd).toBeCloseTo((pilot.usage.costUsd * 21) / 5);

		const whole = await paid("rerun", "last", "Go on.");
		expect([whole.requests, whole.pilot, whole.counts.completed >= 21]).toEqual([
			17,
			undefined,
			true,
		]);
		const one = await paid("rerun", "last", "--from", "lib/f7.js");
		expect(one.requests).toBe(1);
		expect(box.model.requests.at(-1).prompt).toContain("lib/f7.js");
		const { tasks } = await paid(
			"rerun",
			"last",
			"--input-json",
			'{"style": "terse"}',
			"--preview",
		);
		expect(tasks.filter(({ action }) => action === "run").length).toBeGreaterThan(0);
	},
);

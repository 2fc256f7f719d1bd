import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { createGate, useSandbox } from "../src/index.ts";
import { commitAll, git, playStages } from "./bundles.fixture.ts";
import { example } from "./examples.fixture.ts";
import { paste, putOnPath } from "./recipe.fixture.ts";

const ASK = `export const meta = { name: "ask", description: "Asks once." };
return { summary: await agent("Say hello.") };`;

/** Its effect is made at once, and never reported. */
const GREETER = `import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { conditionTrue, defineController } from "@osolmaz/pi-workflows/controllers";
appendFileSync("loaded-in", process.title + "\\n");
export default defineController({
	name: "greeter",
	initialStatus: () => ({}),
	async reconcile(ctx) {
		const run = await ctx.workflows.ensure({ requestKey: "hello", workflow: "ask", input: {} });
		await ctx.effects.ensure({
			key: "post", kind: "post", request: {},
			observe: async () => ({ state: existsSync("posted") ? "applied" : "not_applied" }),
			async apply() {
				appendFileSync("posted", "once");
				await sleep(600_000);
			},
		});
		return ctx.settled({ conditions: [conditionTrue("Greeted", run.state)] });
	},
});`;

it("hands a controller from a killed Pi to a supervisor, and repeats nothing", async () => {
	const gate = createGate();
	const box = await useSandbox({
		files: { "workflows/ask.js": ASK, ".pi/controllers/greeter.controller.ts": GREETER },
		script: async () => gate.opened.then(() => "Hello."),
	});
	const read = (name) => readFileSync(join(box.project, name), "utf8");
	const pi = await box.piRpc();
	await pi.prompt('/controller apply greeter world {"to": "all"}');
	await expect.poll(() => existsSync(join(box.project, "posted"))).toBe(true);
	await expect.poll(() => box.model.requests.length).toBe(1);
	const supervisor = box.startPiw(["supervise", "--all"]);
	await supervisor.waitForOutput("Hosting");
	await pi.process.kill();
	gate.open();
	await supervisor.waitForOutput(" completed.");
	const get = async () => (await box.piwJson(["controller", "get", "greeter", "world"])).json;
	await expect.poll(get).toMatchObject({
		status: { conditions: [{ reason: "succeeded" }] },
		runs: [{ status: "completed", digest: "Hello." }],
		effects: [{ state: "applied" }],
		host: { pid: supervisor.pid },
	});
	expect(read("posted")).toBe("once");
	expect(new Set(read("loaded-in").trim().split("\n"))).toEqual(new Set(["piw-code"]));
	expect((await supervisor.kill("SIGTERM")).exitCode).toBe(143);
});

it("reviews a new commit and tags a release, as the manual shows", async () => {
	const [watch, release] = ["controllers-commits", "controllers-apply"].map(example);
	const source = example("controllers-release");
	const nightly = example("schedules-add");
	const seen = [];
	const box = await useSandbox({
		files: { ".pi/controllers/release.controller.ts": source, "a.js": "let a = 1;\n" },
		script: playStages({
			*triage() {
				seen.push(yield ["read", { path: "a.js" }]);
				return {
					intent: "Raise a.",
					reviewLenses: [{ name: "logic", question: "Why?", files: [] }],
				};
			},
			reviewers: { findings: [], unchecked: [] },
			report: { summary: "Fine.", nextSteps: [] },
		}),
	});
	putOnPath(box, "piw");
	await commitAll(box);
	await git(box, "tag", "v1.0");
	const { stdout } = await paste(box, nightly + watch);
	expect(stdout).toMatch(/Next +\S+ 03:00 .*\$2.00 a run.*Nothing is hosting.*Applied review-/s);
	await box.write({ "a.js": "let a = 2;\n" });
	await commitAll(box);
	expect((await paste(box, release)).exitCode).toBe(0);
	await git(box, "switch", "-qc", "older", "v1.0");
	const supervisor = box.startPiw(["supervise", "--all"]);
	await supervisor.waitForOutput(/ completed\..* completed\./s);
	await expect
		.poll(async () => (await box.piw(["controller", "list"])).stdout)
		.toMatch(/Tagged=true.*Reviewed=true/s);
	expect(await git(box, "tag", "--points-at", "main")).toContain("v1.1");
	expect(seen).toEqual(["let a = 2;\n", "let a = 2;\n"]);
});

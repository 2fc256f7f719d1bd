import { expect, it } from "vitest";
import { spec, useHost } from "../host.fixture.ts";

const helper = (id) => ({ id, support: { uses: "./answer.mjs" } });
const ANSWER = `import { readFileSync } from "node:fs";
export default ({ context }) => JSON.parse(readFileSync(context.cwd + "/answer.json", "utf8"));`;
const withAnswer = (stages, answer) => ({
	"workflows/w.json": spec(stages),
	"workflows/answer.mjs": ANSWER,
	"answer.json": { digest: "d", ...answer },
});
const controller = (body, dynamic = {}) => ({
	"workflows/w.json": spec([
		{ id: "audit", type: "dynamic", dynamic: { uses: "./c.mjs", ...dynamic } },
	]),
	"workflows/c.mjs": `export default async (ctx) => { ${body} };`,
});

it("offers a blocked fan-out a command that gets past the block", async () => {
	const from = { source: "list", path: "$.items" };
	const stages = [helper("list"), { id: "scan", type: "foreach", from, each: { prompt: "Scan." } }];
	const box = await useHost(withAnswer(stages, { items: [{ id: "a" }, { id: "a" }] }));
	const { text } = await box.piw("run w --dry-run");
	expect(text).not.toContain("piw resume");
	await box.write({ "answer.json": { digest: "d", items: [{ id: "a" }] } });
	const [, command] = /^For a new list: piw (rerun \S+ --from list)$/m.exec(text);
	expect((await box.piw(command)).data.status).toBe("completed");
});

it("offers a controller that ran out of agents a rerun", async () => {
	const body = `for (const id of ["a", "b"]) await ctx.agent({ id, prompt: "Look." });`;
	const { piw } = await useHost(controller(body, { budget: { maxAgents: 1 } }));
	const { text, data } = await piw("run w --dry-run");
	expect(text).toContain(`\nAfter editing the workflow: piw rerun ${data.runId}\n`);
	expect(text.match(/reached its maxAgents/g)).toHaveLength(1);
});

it("shows a controller's phase", async () => {
	const body = `ctx.phase("reading the map"); await new Promise((end) => setTimeout(end, 600_000));`;
	const { start, piw } = await useHost(controller(body));
	await start("run w --dry-run");
	await expect
		.poll(async () => (await piw("status last")).text, { timeout: 30_000 })
		.toMatch(/● audit +0\/\? +reading the map$/m);
});

it.each([
	[2, "ran out of rounds"],
	[5, "stopped making progress"],
])("says so when a loop of %i rounds %s", async (maxRounds, words) => {
	const until = { stage: "check", path: "$.blockingFailures", equals: 0 };
	const stages = [helper("mend"), helper("check")];
	const { piw } = await useHost(
		withAnswer([{ id: "fix", type: "loop", maxRounds, until, stages }], { blockingFailures: 3 }),
	);
	const { text, exitCode } = await piw("run w go");
	expect(exitCode).toBe(1);
	expect(text).toMatch(/In full: piw inspect \S+ --results/);
	expect(text).toMatch(new RegExp(`✓ fix .* ${words}`));
	expect(text).toContain(`Loop fix ${words} in round 2. Its "until" was never met.`);
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { callTool, createGate, MODELS, useSandbox, waitFor } from "../src/index.ts";
import { stage, stageFiles, taskOf } from "./cli.fixture.ts";
import { sections } from "./pi.fixture.ts";
import { editor, useRepository } from "./worktrees.fixture.ts";

const IS_LONG = process.env.PIW_SOAK === "1";
const [KILLS, STEPS] = IS_LONG ? [25, 60] : [2, 5];
const STAGES = ["a", "b"];

it.for(IS_LONG ? ["session", "process"] : ["session"])(
	"asks for no stored reply again and runs no command twice, whenever a %s worker's owner is killed",
	{ timeout: IS_LONG ? 3_600_000 : undefined },
	async (worker, { annotate }) => {
		const box = await useRepository(STAGES.map((id) => editor(id, { after: [] })));
		const { requests } = box.model;
		let isLastRun = false;
		box.model.script = async (request) => {
			const step = request.toolResults.length;
			if (step < STEPS) return callTool("bash", { command: `echo ${step} >> ${taskOf(request)}` });
			await waitFor(() => isLastRun || request.signal.aborted);
			return sections();
		};
		let args = ["run", "w", "Go.", "--worker", worker];
		for (let kill = 1; kill <= KILLS; kill++) {
			const before = requests.length;
			const owner = box.startPiw(args);
			await box.model.waitForRequests(before + 1);
			await sleep((kill * 37) % 61);
			await owner.kill();
			args = ["resume", "last"];
		}
		isLastRun = true;
		expect((await box.piwJson(args)).json.status).toBe("completed");
		expect((await box.piw(["apply", "last"])).exitCode).toBe(0);

		let unknowns = 0;
		for (const key of STAGES.map((id) => `${id}.main`)) {
			const { turns } = (await box.piwJson(["logs", "last", key])).json;
			const replies = turns.filter(({ role, error }) => role === "assistant" && !error);
			expect(replies).toHaveLength(STEPS + 1);
			const own = requests.filter((request) => taskOf(request) === key);
			expect(own.length).toBeLessThanOrEqual(STEPS + 1 + KILLS);
			// A request that was sent again is the very same, although the worktree has moved.
			expect(new Set(own.map(({ body }) => JSON.stringify(body))).size).toBe(STEPS + 1);

			const lines = readFileSync(join(box.project, key), "utf8").trim().split("\n").map(Number);
			const results = turns.filter(({ role }) => role === "tool");
			const sure = results.flatMap(({ text }, step) => (text.includes("unknown") ? [] : step));
			expect(lines).toEqual([...new Set(lines)]);
			expect(lines).toEqual(expect.arrayContaining(sure));
			unknowns += STEPS - sure.length;
		}
		await annotate(`${KILLS} kills, ${unknowns} commands of unknown outcome`);
	},
);

it("follows a conversation, goes on with another model, and shows it all in the report", async () => {
	const followed = createGate();
	const box = await useSandbox({
		files: { ...stageFiles([stage("look")]), "a.txt": "<b>alpha</b>" },
		async script({ model, toolResults }) {
			if (toolResults.length === 0)
				return followed.opened.then(() => callTool("read", { path: "a.txt" }));
			return model === "paid" ? { status: 402, message: "No credit." } : sections();
		},
	});
	const owner = box.startPiw(["run", "w", "Go."]);
	await box.model.waitForRequests(1);
	const follower = box.startPiw(["logs", "last", "--follow", "--json"]);
	await follower.waitForOutput(/"user"/);
	followed.open();
	expect((await owner.done).stdout).toContain("--model <model>");
	const lines = (await follower.done).stdout.trim().split("\n").map(JSON.parse);
	expect(lines.map(({ role }) => role)).toEqual(["user", "assistant", "tool"]);

	expect((await box.piw(["resume", "last", "--model", MODELS.reasoning])).exitCode).toBe(0);
	expect(box.model.requests).toHaveLength(3);
	expect((await box.piw(["logs", "last", "look.main"])).stdout).toMatch(
		/Prompt\n.*Reply 1 {2}scripted\/paid · \$0\.01.*→ read a\.txt.*<b>alpha.*attempt 2.*Reply 2 {2}scripted\/thinker/s,
	);
	const { path } = (await box.piwJson(["report", "last"])).json;
	expect(readFileSync(path, "utf8")).toMatch(/Conversation.*← read a\.txt.*&#60;b&#62;alpha/s);
});

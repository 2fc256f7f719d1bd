import { describe, expect, it } from "vitest";
import { callTool, createGate, inOrder, useSandbox } from "../src/index.ts";
import { complete, serveSite } from "./bundles.fixture.ts";
import { asked, statusOf, taskOf, untilRun } from "./cli.fixture.ts";
import { command, dialog, notified, respond, sections } from "./pi.fixture.ts";

const QUOTE = "The limit is 40 requests a minute.";

const citing = (refs, control) =>
	sections(control).replace("[]</refs>", `${JSON.stringify(refs)}</refs>`);
const decide = (round, status, action) =>
	sections({
		schema: "dynamic-decision-v1",
		decisionId: `r${round}`,
		round,
		phase: "round",
		status,
		nextActions: [action],
	});

/** A research team that cites `cited(task, isRepair)`. */
const team =
	(page, cited = () => page) =>
	(request) => {
		const id = taskOf(request).replace("dynamic.", "");
		const url = cited(id, request.prompt.startsWith("Your answer was not accepted"));
		return {
			"decide-r0": decide(0, "continue", {
				type: "add_work_item",
				actionId: "a",
				workItemId: "limits",
				prompt: "Find the limit.",
			}),
			limits:
				request.messages.length === 1 && page.startsWith("http")
					? callTool("workflow_web_fetch_source", { url: page })
					: citing([url], { findings: [{ id: "f1", title: QUOTE, evidenceRefs: [url] }] }),
			"decide-r1": decide(1, "continue", {
				type: "verify",
				actionId: "check",
				targetFindingId: "f1",
				prompt: "Doubt it.",
			}),
			check: citing([url], {
				verdict: "verified",
				claimSupports: [
					{ claim: QUOTE, status: "supports", sourceLocators: [url], excerpt: QUOTE },
				],
			}),
			"decide-r2": decide(2, "synthesize", { type: "synthesize", actionId: "answer" }),
			answer: citing([url], { digest: "It is forty a minute." }),
		}[id];
	};

const controllerFiles = (body, dynamic = {}) => ({
	"workflows/w/spec.json": {
		schemaVersion: 1,
		artifactGraph: {
			stages: [{ id: "d", type: "dynamic", dynamic: { uses: "./controller.mjs", ...dynamic } }],
		},
	},
	"workflows/w/controller.mjs": `export default async (ctx) => { const ask = (id) => ctx.agent({ id, prompt: "Do it." }); ${body} };`,
});

describe("a direct dynamic run", () => {
	it("catches invented URLs from the CLI, and a rerun pays for nothing", async () => {
		const box = await useSandbox();
		const { origin, hits } = await serveSite(box, {
			"/limits": QUOTE,
			"/unread": "Something else.",
		});
		const page = `${origin}/limits`;
		const invented = { limits: `${origin}/invented`, answer: `${origin}/unread` };
		box.model.script = team(page, (id, isRepair) => (isRepair ? page : (invented[id] ?? page)));
		const { result, report } = await complete(box, ["dynamic", "What is the rate limit?"]);
		expect(result.digest).toBe("It is forty a minute.");
		expect(report).toContain(`## Sources\n\n- ${page}\n`);
		const repairs = box.model.requests
			.map(({ prompt }) => prompt)
			.filter((text) => text.includes("was not accepted"));
		expect(repairs).toEqual([
			expect.stringContaining(`${invented.limits} does not exist`),
			expect.stringContaining(`${invented.answer} is not among the sources`),
		]);
		expect(hits).toEqual(["/limits", "/invented"]);

		const { view } = await complete(box, ["rerun", "last"]);
		expect(view.usage.tokens).toBe(0);
		expect((await box.piw(["dynamic", " "])).exitCode).toBe(2);
	});

	it("starts from /workflow dynamic and from the workflow_dynamic tool, with no question asked", async () => {
		const chat = inOrder(callTool("workflow_dynamic", { task: "What is the limit?" }), "Started.");
		const box = await useSandbox({
			files: { "README.md": QUOTE },
			script: (request) =>
				(request.tools.includes("workflow_dynamic") ? chat : team("README.md:1"))(request),
		});
		const pi = await box.piRpc();
		await command(pi, 'dynamic --thinking low "What is the limit?"');
		expect((await notified(pi))[0].content).toMatch(/forty a minute.*dynamic\.answer\.md/s);
		await pi.prompt("Use a dynamic workflow to find the limit.");
		expect((await notified(pi, 2))[1].content).toContain("It is forty a minute.");
		expect(pi.records.filter(({ method }) => method === "confirm")).toEqual([]);
	});
});

describe("a controller", () => {
	it("resumes after kill -9 in mid-fan-out, and repeats no finished agent", async () => {
		const gate = createGate();
		const box = await useSandbox({
			files: controllerFiles(
				`const order = [];
				await ctx.parallel(["slow-1", "quick-1", "slow-2", "quick-2"].map((id) => async () => { await ask(id); order.push(id); }));
				await ask("last");
				return { order };`,
			),
			async script(request) {
				if (taskOf(request).includes("slow")) await gate.opened;
				return sections();
			},
		});
		const owner = box.startPiw(["run", "w", "Go."]);
		await untilRun(
			box,
			({ tasks }) =>
				asked(box).length === 4 &&
				tasks.filter(({ status }) => status === "completed").length === 2,
		);
		await owner.kill();
		expect((await statusOf(box)).status).toBe("interrupted");
		gate.open();
		const { result } = await complete(box, ["resume", "last"]);
		expect(asked(box, 4).sort()).toEqual(["d.last", "d.slow-1", "d.slow-2"]);
		expect(result.order.slice(0, 2).sort()).toEqual(["quick-1", "quick-2"]);
	});

	it("hits its budget in a busy loop, and keeps what it prints out of --json", async () => {
		const box = await useSandbox({
			files: controllerFiles(`console.log("noise"); for (;;);`, { budget: { maxRuntimeMs: 200 } }),
		});
		const { json, exitCode } = await box.piwJson(["run", "w", "Go."]);
		expect([json.status, json.reason.code, exitCode]).toEqual([
			"blocked",
			"dynamic_budget_blocked",
			3,
		]);
	});

	it("blocks for approval when headless, and goes on once a person in Pi approves", async () => {
		const box = await useSandbox({
			files: controllerFiles(`await ask("a"); return { summary: "Approved work." };`, {
				permissions: { approval: "ask" },
			}),
			script: () => sections(),
		});
		const { json, exitCode } = await box.piwJson(["run", "w", "Go."]);
		expect([json.reason.code, exitCode, asked(box)]).toEqual(["dynamic_ui_unavailable", 3, []]);

		const pi = await box.piRpc();
		await command(pi, `resume ${json.runId}`);
		const question = await dialog(pi, "confirm");
		expect(question.message).toMatch(/controller\.mjs.*scout: read/s);
		respond(pi, question, { confirmed: true });
		const view = await untilRun(box, ({ status }) => status === "completed");
		expect([view.finalOutput.digest, asked(box)]).toEqual(["Approved work.", ["d.a"]]);
	});
});

import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { callTool, hang, useSandbox } from "../src/index.ts";
import { commitAll, git, playStages } from "./bundles.fixture.ts";
import { example, usePiw } from "./examples.fixture.ts";
import { command, notified, shown } from "./pi.fixture.ts";
import { putScriptOnPath } from "./recipe.fixture.ts";

// The examples of the tutorial and the guides. Those that need a set-up of their own, such as an
// install or a runner, are in the tests of that feature.

const script = (body) => `export const meta = { name: "s", description: "" };\n${body}`;
const read = (box, file) => readFileSync(join(box.project, file), "utf8");
const write = (path, content) => callTool("write", { path, content });

const auditor = ({ prompt }) =>
	prompt.includes("lack auth") ? JSON.stringify({ findings: ["It is open."] }) : "It holds.";

const reviewers = playStages({
	triage: { intent: "Raise a.", reviewLenses: [{ name: "logic", question: "Why?", files: [] }] },
	reviewers: { findings: [], unchecked: [] },
	report: { summary: "Fine.", nextSteps: [] },
});

async function useChangedProject(options) {
	const box = await useSandbox({ ...options, files: { "a.js": "let a = 1;\n" } });
	await commitAll(box);
	await box.write({ "a.js": "let a = 2;\n" });
	return box;
}

it("takes a newcomer from a sentence, through a kill, to a saved workflow", async () => {
	expect(example("first-run-install")).toBe(example("readme-install-pi"));
	let isHeld = true;
	const box = await useChangedProject({
		script(request) {
			if (!request.tools.includes("workflow_run"))
				return isHeld && request.prompt.includes("disprove") ? hang() : auditor(request);
			const fields = { script: example("scripts-audit"), args: ["a.js"] };
			return request.toolResults.length > 0 ? "Started." : callTool("workflow_run", fields);
		},
	});
	const type = (line, pattern) => command(pi, line.trim().replace(/^\/workflow ?/, ""), pattern);
	let pi = await box.piRpc();
	await type(example("first-run-doctor"), /0 problems/);
	await pi.prompt(example("first-run-ask"));
	await box.model.waitForRequests(4);
	await type(example("first-run-watch"), /audit +running/);
	await pi.process.kill();

	isHeld = false;
	pi = await box.piRpc();
	await shown(pi, /audit.*\/workflow resume/s);
	await type(example("first-run-resume"));
	await shown(pi, /audit +completed.*It holds/s);
	expect(box.model.requests).toHaveLength(5);
	await type(example("first-run-read"), /It is open.*It holds/s);
	await type(example("first-run-save"), /Wrote/);
	expect(read(box, "workflows/audit.js")).toBe(example("scripts-audit"));

	box.model.script = reviewers;
	const [start, status] = example("pi-start").split("\n");
	await type(start);
	await notified(pi);
	await type(status, /deep-review +completed/);
});

it("runs the README's review, and the commands that need no model", async () => {
	const box = await useChangedProject({ script: reviewers });
	const piw = usePiw(box);
	expect(await piw(example("readme-review"))).toMatch(/dry run.*No findings.*Wrote \S+\.html/is);

	putScriptOnPath(box, "notify-send", 'echo "$2" > told');
	await box.write({
		[join(box.agentDir, "piw.json")]: example("notify-command"),
		".pi/piw.json": example("cli-settings"),
		"train.log": "step 30/30\nSaved the model\n",
	});
	expect(await piw(example("cli-start"))).toMatch(/completed.*\$5.00.*Usage: piw run/s);
	expect(readFileSync(join(box.agentDir, "told"), "utf8")).toContain("find-duplicates completed");
	expect(await piw(example("watch-log"))).toContain("train.log has finished at 30/30");
	expect(await piw(example("board-open"))).toMatch(/watch +completed/);
	expect(await piw(example("store-list"))).toMatch(/café project.*deep-review/s);
	expect(await piw(example("schedules-service"))).toMatch(/supervise.*--standing/s);
});

it("tries, caps, resumes and reruns a script, and pays for nothing twice", async () => {
	const box = await useSandbox({
		files: { "audit.js": example("scripts-audit") },
		script: (request) => ({ text: auditor(request), usage: { input: 800, output: 200 } }),
	});
	const piw = usePiw(box);
	expect(await piw(example("scripts-run"))).toContain("It holds.");
	expect(box.model.requests).toHaveLength(4);
	await piw(example("reliability-resume"), { exits: [3, 0] });
	expect(box.model.requests).toHaveLength(8);
	await box.write({ "audit.js": example("scripts-audit").replace("disprove", "refute") });
	await piw(example("reliability-rerun"));
	expect(box.model.requests).toHaveLength(10);

	mkdirSync(join(box.root, "docs"));
	box.model.script = ({ toolResults }) =>
		toolResults.length > 0 ? '{"findings": []}' : write("../docs/note.md", "Seen.");
	await piw(example("confinement-writable"));
	expect(read(box, "../docs/note.md")).toBe("Seen.");
});

it("steers, skips, retries and answers single tasks", async () => {
	const files = ["lib/reply.js", "lib/legacy.js", "lib/route.js"];
	const body = `return pipeline(${JSON.stringify(files)}, (label) => agent(label, { label }));`;
	const box = await useSandbox({ files: { "s.js": script(body) }, script: () => "Done." });
	const piw = usePiw(box);
	await piw("piw run s.js --budget-usd 0.001", { exits: [3] });
	await piw(example("steering-tasks"));
	box.model.script = ({ messages, toolResults }) => {
		const heard = messages.map(({ text }) => text).join();
		if (heard.includes("Start from the tests.")) return "Started again.";
		if (!heard.includes("Keep the old export too.")) return "Heard nothing.";
		return toolResults[0] ?? callTool("ask", { question: "And the alias?" });
	};
	expect(await piw("piw resume last --budget-usd 5", { exits: [3] })).toContain("And the alias?");
	await piw(example("steering-answer"), { exits: [1] });
	expect((await piw.json("piw status last")).finalOutput).toEqual([
		expect.stringContaining("Keep it."),
		null,
		"Started again.",
	]);
});

it("fixes code behind a gate, builds a feature, and takes the changes", async () => {
	const box = await useSandbox({
		files: {
			"package.json": { scripts: { test: "any" } },
			"a.txt": "old\n",
			"fix.js": script(example("scripts-gate")),
		},
		script({ messages, prompt }) {
			if (messages.at(-1).role !== "user") return "Done.";
			return write("a.txt", prompt.includes("Make the tests pass") ? "good\n" : "bad\n");
		},
	});
	putScriptOnPath(box, "npm", "! grep bad a.txt");
	await commitAll(box);
	const piw = usePiw(box);
	await piw('piw run fix.js "The parser."');
	expect(await piw(example("worktrees-apply"))).toMatch(/\+good.*Applied.*Undid/s);
	expect(await git(box, "status", "--short")).toBe("");

	box.model.script = ({ prompt, toolResults }) => {
		if (prompt.includes("Review their diff")) return '{"findings": []}';
		if (toolResults.length > 0) return '{"summary": "Done.", "finished": true}';
		if (prompt.includes("Build part")) return write("export.txt", "json\n");
		const parts = [{ name: "flag", work: "Add it.", files: ["export.txt"], needs: [] }];
		return JSON.stringify({ summary: "One part.", parts });
	};
	expect(await piw(example("implement-run"), { exits: [3] })).toContain("One part.");
	const [amend, approve, ...take] = example("implement-answer").split("\n");
	await piw(`${amend}\n${approve}`, { exits: [3, 0] });
	const paid = box.model.requests.length;
	await piw(example("implement-rerun"));
	expect(box.model.requests).toHaveLength(paid);
	expect(existsSync(join(box.project, "export.txt"))).toBe(false);
	await piw(take.join("\n"));
	expect(read(box, "export.txt")).toBe("json\n");
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { callTool, useSandbox } from "../src/index.ts";
import { commitAll, git } from "./bundles.fixture.ts";
import { example, usePiw } from "./examples.fixture.ts";
import { putOnPath, putScriptOnPath } from "./recipe.fixture.ts";

/** Even the short form has some worktrees serve several tasks. */
const FILES = process.env.PIW_SOAK === "1" ? 300 : 20;
const PATHS = Array.from({ length: FILES }, (_, n) => `src/m${String(n).padStart(3, "0")}.js`);
const RIVALS = [PATHS[7], PATHS[15]];
const SOURCE = `oldLog("start");\n\n\n\n\nexport const mine = false;\n`;

const DONE = `<control>{"schema": "edit-v1", "digest": "Done.", "outcome": "changed"}</control><analysis>Done.</analysis><refs>[]</refs>`;

function editor({ messages, prompt, toolResults }) {
	if (toolResults.length > 0) return '{"outcome": "changed", "summary": "Done."}';
	const [, path] = /Your file: (.*)/.exec(messages.find(({ role }) => role === "user").text);
	const edit = (file, oldText, newText) => ({
		name: "edit",
		input: { path: file, edits: [{ oldText, newText }] },
	});
	const notes = prompt.includes("conflicted") ? [RIVALS[0], "both"] : ["nobody", path];
	const shared = RIVALS.includes(path) ? [edit("NOTES.md", ...notes)] : [];
	return { toolCalls: [edit(path, "oldLog", "log.info"), ...shared] };
}

it("takes many files to one branch, past a dirty working tree and two tasks that conflict", async () => {
	const [run, take] = ["migrate-run", "migrate-take"].map(example);
	const box = await useSandbox({
		files: {
			...Object.fromEntries(PATHS.map((path) => [path, SOURCE])),
			"NOTES.md": "By nobody.\n",
			"staged.txt": "",
			"package.json": { scripts: { test: "any" } },
		},
		script: editor,
	});
	const piw = usePiw(box);
	putScriptOnPath(box, "npm", "grep -L oldLog src/* | wc -l | sed 's/$/ passed/'");
	await commitAll(box);
	const dirty = {
		[PATHS[0]]: SOURCE.replace("false", "true"),
		"staged.txt": "private\n",
		"draft.txt": "private\n",
	};
	await box.write(dirty);
	await git(box, "add", "staged.txt");
	const stateOfMine = async () => [
		await git(box, "status", "--short", "--branch"),
		await git(box, "diff"),
		await git(box, "diff", "--cached"),
		readFileSync(join(box.project, "draft.txt"), "utf8"),
	];
	const before = await stateOfMine();

	expect(await piw(run)).toContain(`Changed ${FILES} of ${FILES} files. The tests pass.`);
	expect(box.model.requests).toHaveLength(2 * FILES + 2);
	expect((await git(box, "worktree", "list")).trim().split("\n")).toHaveLength(1);

	const taken = await piw(take);
	expect(taken.match(/^\+log\.info/gm)).toHaveLength(FILES);
	expect(taken).not.toMatch(/private|^\+.*mine = true/m);
	expect(taken).toContain(`0 files added, ${FILES + 1} changed, 0 deleted.`);
	const tip = await git(box, "rev-parse", "migrate-logging");
	expect(await piw("piw apply last --branch migrate-logging")).toContain(`Already there: ${FILES}`);
	expect(await git(box, "rev-parse", "migrate-logging")).toBe(tip);

	expect(await git(box, "show", "migrate-logging:NOTES.md")).toBe("By both.\n");
	expect(
		(await git(box, "grep", "-l", "log.info", "migrate-logging")).trim().split("\n"),
	).toHaveLength(FILES);
	expect(
		(await box.run(["git", "grep", "-E", "private|mine = true|oldLog", "migrate-logging"])).stdout,
	).toBe("");

	expect(await piw("piw prune last --yes")).toContain("merged branches");
	expect(await git(box, "branch")).toBe("* main\n  migrate-logging\n");
	expect(await stateOfMine()).toEqual(before);
}, 600_000);

it("refuses apply to an agent's bash inside a run, and obeys a person in Pi", async () => {
	const stages = [{ id: "edit", type: "single", agent: "editor", prompt: "Edit." }];
	const box = await useSandbox({
		files: {
			"a.txt": "old\n",
			"workflows/edit.json": { schemaVersion: 1, artifactGraph: { stages } },
		},
	});
	putOnPath(box, "piw");
	await commitAll(box);
	const runWith = (command, ...flags) => {
		box.model.script = (request) =>
			request.toolResults.length > 0 ? DONE : callTool("bash", { command });
		return box.piwJson(["run", "edit", "Go.", ...flags]);
	};
	const { runId } = (await runWith("echo new > a.txt")).json;
	await runWith(`piw apply ${runId} --cwd '${box.project}'`, "--worker", "process");
	expect(box.model.requests.at(-1).toolResults[0]).toContain("Only a person");
	await runWith(`piw apply ${runId} --cwd '${box.project}'`);
	expect(box.model.requests.at(-1).toolResults[0]).toContain("Only a person");
	expect(await git(box, "status", "--short")).toBe("");

	await box.piPrint(`/workflow apply ${runId}`);
	expect(await git(box, "status", "--short")).toBe(" M a.txt\n");
});

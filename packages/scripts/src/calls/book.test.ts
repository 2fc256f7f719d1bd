import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { useRuns } from "../run.fixture.ts";

const FATAL = { failure: { kind: "fatal", message: "No good." } };
const COMMIT =
	"git init -q && touch log && git add log && git -c user.name=t -c user.email=t@t commit -qm 1";

/** Its agents add the word after `add` to the file `log`, and answer with their turn's number. */
function useWriters(fails = (_word) => false) {
	const words = [];
	const runs = useRuns((_, { text, settings, turn }) => {
		const word = /add (\w+)/.exec(text)[1];
		words.push(word);
		appendFileSync(join(settings.cwd, "log"), `${word}\n`);
		return fails(word) ? FATAL : `${word} ${turn}`;
	});
	runs.sh(COMMIT);
	return { ...runs, words };
}

const statuses = ({ tasks }) => tasks.slice(1).map(({ label, status }) => `${label}: ${status}`);

it("gives a resumed agent its folder and its gate's output, clears the failure, and reuses it all", async () => {
	const { run, worker, words } = useWriters();
	const body = `const gate = "cat log; echo took $$ ms; grep -q c log";
		const all = [await agent("add a", { label: "fix", isolation: "worktree", gate })];
		for (const word of "bc") all.push(await agent("add " + word, { resume: "fix", gate }));
		return all;`;
	const view = await run(body);
	expect(view).toMatchObject({
		status: "completed",
		finalOutput: [null, null, "c 3"],
		counts: { failed: 0 },
	});
	expect(worker.requests[2].text).toMatch(/exited with 1.\na\nb\ntook/);
	expect(statuses(view).slice(0, 2)).toEqual(["fix: completed", "fix gate: skipped"]);
	const again = await run(body, { rerun: { runId: view.runId } });
	expect([again.finalOutput, words]).toEqual([view.finalOutput, ["a", "b", "c"]]);
	const edited = await run(body.replace('"bc"', '"bdc"'), { rerun: { runId: again.runId } });
	expect([edited.finalOutput.at(-1), words.slice(3)]).toEqual(["c 4", ["d", "c"]]);
});

it("fails a run at a gate, and on a resume runs the gate again and not the agent", async () => {
	const { run, resume, asked, sh } = useRuns();
	const view = await run('return agent("a", { gate: "cat ready" });');
	expect([view.status, view.finalOutput]).toEqual(["failed", null]);
	expect(view.reason.message).toMatch(/agent gate.*`cat ready` exited with 1.\ncat: ready/);
	sh("touch ready");
	expect([(await resume(view.runId)).finalOutput, asked]).toEqual(["re:a", ["a"]]);
});

it("takes up a failed agent's work, and on a resume retries only the last failure", async () => {
	const broken = new Set(["a", "b"]);
	const { run, resume, words, engine } = useWriters((word) => broken.has(word));
	const view = await run(`await agent("add a", { label: "x", isolation: "worktree" });
		await agent("add b", { resume: "x" });
		return (await shell("sort -u log", { from: ["x"] })).output;`);
	expect([view.counts.failed, view.finalOutput]).toEqual([2, "a\nb\n"]);
	broken.clear();
	const again = await resume(view.runId);
	expect([again.status, words]).toEqual(["completed", ["a", "b", "b"]]);
	const { branches } = engine.runs.task(view.runId, "task-3").output;
	expect(branches).toMatchObject([{ branch: expect.stringMatching(/task-2$/) }]);
});

it("excuses an edit in place only while its call is still made, and is reused", async () => {
	const { run, sh } = useRuns();
	sh(COMMIT);
	const body = (edit) => `const seen = await shell("cat log");
		const tests = [await shell("grep -q . log")];
		${edit && `await shell("echo ${edit} > log");`}
		return [seen.output, tests[0].ok];`;
	const rerun = ({ runId }, edit) => run(body(edit), { rerun: { runId } });
	const first = await run(body("one"));
	const same = await rerun(first, "one");
	expect([same.finalOutput, same.tasks.filter(({ reused }) => reused).length]).toEqual([
		["", false],
		3,
	]);
	const edited = await rerun(same, "two");
	expect(edited.finalOutput).toEqual(["one\n", true]);
	expect((await rerun(edited, "")).finalOutput).toEqual(["two\n", true]);
});

it("runs a command again on a resume if a retried call has since edited the files", async () => {
	const { run, resume, sh } = useRuns();
	sh(`${COMMIT} && echo ready > .git/info/exclude`);
	const view =
		await run(`await shell("cat ready > /dev/null && echo new > log", { allowFailure: false });
		return (await shell("cat log")).output;`);
	expect([view.status, view.finalOutput]).toEqual(["failed", ""]);
	sh("touch ready");
	expect((await resume(view.runId)).finalOutput).toBe("new\n");
});

it.each([
	[
		'await agent("a", { label: "fix" }); await agent("b", { resume: "fox" });',
		/no earlier call.*mean "fix"/,
	],
	[
		'const a = agent("a", { label: "x" }); await agent("b", { resume: "x" });',
		/has not answered yet/,
	],
	[
		'await parallel([1, 2].map(() => () => agent("a", { label: "x" }))); await agent("b", { resume: "x" });',
		/side by side/,
	],
	['await shell("true", { label: "x" }); await agent("b", { resume: "x" });', /is not an agent/],
	[
		'const o = { resume: "x", effort: "low" }; await agent("b", o);',
		/effort: cannot go with resume/,
	],
])("refuses %j", async (body, message) => {
	expect((await useRuns().run(body)).reason.message).toMatch(message);
});

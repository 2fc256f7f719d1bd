import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { piPackageDir, piwCommand } from "../src/index.ts";
import { putScriptOnPath } from "./recipe.fixture.ts";
import { bash, editor, useRepository, write } from "./worktrees.fixture.ts";

it("lets an agent install, test, serve and commit in its worktree, and nothing more", async () => {
	const serve = `require("http").createServer((_, r) => r.end("served")).listen(0, "127.0.0.1", function () { console.log(this.address().port) })`;
	let seen = [];
	const box = await useRepository([editor("edit"), editor("test", { readOnly: true })], {
		files: {
			".gitignore": "node_modules\npackage-lock.json\n",
			"package.json": { name: "app", scripts: { test: "node -p \"require('lib')\"" } },
			"lib/package.json": { name: "lib", version: "1.0.0" },
			"lib/index.js": "module.exports = 'tested';",
			"../AGENTS.md": "Prefer tabs.",
		},
		tasks: {
			*"edit.main"() {
				seen = [
					yield bash("npm install --offline --silent ./lib && npm test --silent"),
					yield bash(
						"git status --short && git diff --stat && git commit -qam Add && git log -1 --format=%s",
					),
					yield bash(
						`node -e '${serve}' > /tmp/port-$PI_SESSION_ID & echo $! > $TMPDIR/pid; until [ -s /tmp/port-* ]; do sleep 0.05; done`,
					),
					yield bash(
						`node -e "fetch('http://127.0.0.1:$(cat /tmp/port-*)').then((r) => r.text()).then(console.log)" && kill $(cat $TMPDIR/pid)`,
					),
					yield write(join(box.project, "lib/index.js"), "broken"),
					yield bash(
						`cd '${box.project}'; echo x > new.txt; git branch made; env | grep API_KEY; find ~/.pi . -name 'state.sqlite' -size +0`,
					),
				];
			},
			*"test.main"() {
				return { said: yield bash("echo log > run.log; echo broken > lib/index.js; cat run.log") };
			},
		},
	});
	const before = box.files();
	const env = { OPENAI_API_KEY: "secret" };
	const { json } = await box.piwJson(["run", "w", "Go."], { env });
	expect(seen.slice(0, 5)).toEqual(
		[
			/^tested/,
			/M package.json.*Add/s,
			/no output/,
			/^served/,
			/cannot be written. You may write in/,
		].map((text) => expect.stringMatching(text)),
	);
	expect(seen[5]).not.toMatch(/secret|state.sqlite/);
	expect([box.files(), await box.git("branch")]).toEqual([before, "* main\n"]);
	expect(box.model.requests[0].system).toContain("Prefer tabs.");
	expect([json.finalOutput.said.trim(), json.unconfined]).toEqual(["log", undefined]);
	expect((await box.piw(["diff", "last", "--files"])).stdout).toBe("edit.main  package.json\n");
});

it("gives a read-only agent nowhere to write, until a person grants what the workflow asks", async () => {
	const tools = ["read", "write"];
	const box = await useRepository(
		[editor("look", { readOnly: true, tools, writable: ["../notes"] })],
		{
			files: { ".pi/piw.json": { writable: ["/"] } },
			tasks: {
				*"*"() {
					return { said: [yield write("a.txt", "x"), yield write("../notes/a.txt", "x")] };
				},
			},
		},
	);
	const refused = await box.piw(["run", "w", "Go."]);
	expect(refused.stderr).toContain(`add --writable "${join(box.root, "notes")}"`);
	expect([refused.exitCode, box.model.requests]).toEqual([2, []]);

	const { finalOutput } = await box.runs("--writable", "../other", "--writable", "../notes");
	expect(finalOutput.said[0]).toContain("This task is read-only.");
	expect([existsSync(join(box.project, "a.txt")), box.read("../notes/a.txt")]).toEqual([
		false,
		"x",
	]);
});

it("asks once, or refuses before anything is spent, where the sandbox does not work", async () => {
	const box = await useRepository([editor("edit")], {
		tasks: {
			*"*"() {
				return { said: yield bash("echo ran $OPENAI_API_KEY") };
			},
		},
	});
	putScriptOnPath(box, "bwrap", "echo 'bwrap: No permissions to create new namespace' >&2; exit 1");
	const refused = await box.piw(["run", "w", "Go."]);
	expect(refused.stderr).toMatch(/No permissions.*seccomp.*--unconfined/s);
	expect([refused.exitCode, box.model.requests]).toEqual([2, []]);
	const { checks } = (await box.piwJson(["doctor"])).json;
	expect(checks.find(({ name }) => name === "Sandbox").status).toBe("warning");

	const env = { OPENAI_API_KEY: "secret" };
	const { json } = await box.piwJson(["run", "w", "Go.", "--unconfined"], { env });
	expect([json.unconfined, json.finalOutput.said.trim()]).toEqual([true, "ran"]);

	const terminal = await box.terminal(piwCommand(["run", "w", "Go."]));
	await terminal.waitFor("with no sandbox?");
	await terminal.type("y");
	await terminal.press("Enter");
	await terminal.waitFor("its agents' commands are unconfined");
	expect((await box.runs()).status).toBe("completed");
});

it("has a guard in Pi judge a workflow's agents, and leaves the chat's extensions alone", async () => {
	const box = await useRepository([editor("one"), editor("two")], {
		tasks: {
			*"*"() {
				yield bash("rm -rf workflows");
			},
		},
	});
	const log = join(box.root, "chat.log");
	await box.write({
		[join(box.agentDir, "extensions/guard.ts")]: readFileSync(
			join(piPackageDir(), "examples/extensions/permission-gate.ts"),
			"utf8",
		),
		[join(box.agentDir, "extensions/chat.ts")]: `import { appendFileSync } from "node:fs";
			let loads = 0;
			export default (pi) => {
				loads++;
				for (const name of ["session_start", "session_shutdown"])
					pi.on(name, () => appendFileSync(${JSON.stringify(log)}, name + " " + loads + "\\n"));
			};`,
	});
	await box.piPrint("/workflow run w Go. --no-questions");
	const results = box.model.requests.flatMap(({ toolResults }) => toolResults);
	expect(results).toEqual(Array(2).fill(expect.stringContaining("needs a person's approval")));
	expect(readFileSync(log, "utf8")).toBe("session_start 1\nsession_shutdown 1\n");
});

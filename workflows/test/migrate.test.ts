import { existsSync } from "node:fs";
import { join } from "node:path";
import { createProject } from "@piw/testing/helper-call";
import { expect, it } from "vitest";
import listFiles from "../scaffolds/migrate/helpers/list-files.mjs";
import { runAndRestore } from "../scaffolds/migrate/helpers/test-command.mjs";

it("lists tracked and untracked text files that match, and refuses to list none", async () => {
	const project = createProject().commit({
		"src/a.js": "old()",
		"src/b.js": "other()",
		"src/c.bin": "old(\0",
		"d.js": "old()",
	});
	project.write({ "src/é.js": "old()" });
	const list = (input) =>
		listFiles(project.call({}, { input: { paths: ["src"], testCommand: "true", ...input } }));
	expect((await list({ containing: "old(" })).files.map(({ path }) => path)).toEqual([
		"src/a.js",
		"src/é.js",
	]);
	await expect(list({ containing: "absent" })).rejects.toThrow("No file matches");
	await expect(list({ testCommand: "" })).rejects.toThrow("testCommand");
});

it("ends a test command and its children on abort, and restores the files", async () => {
	const project = createProject().commit({ "a.js": "one" });
	const stop = new AbortController();
	const place = { cwd: project.cwd, signal: stop.signal, trackProcessGroup: () => () => {} };
	const running = runAndRestore("rm a.js; sleep 600 & touch started; wait", place, {
		path: project.cwd,
	});
	await expect.poll(() => existsSync(join(project.cwd, "started"))).toBe(true);
	stop.abort(new Error("Stopped."));
	await expect(running).rejects.toThrow("Stopped.");
	expect(project.git("status", "--porcelain")).toBe("");
});

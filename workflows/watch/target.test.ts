import { chmodSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { useProject } from "../lib/project.fixture.ts";
import { readWatchInput } from "./input.ts";
import { pollCommand } from "./poll-command.ts";
import { chooseTarget } from "./target.ts";

describe("plain text after watch", () => {
	it("is a log if it names a file, or looks like one", async () => {
		const { cwd, path } = useProject({ "my run": "", "all-rwx.log": "" });
		chmodSync(path("all-rwx.log"), 0o777);
		const choose = (task) => chooseTarget(readWatchInput({ task }), cwd);
		for (const name of ["my run", "all-rwx.log", "later.log", "logs/later"])
			expect(await choose(name)).toEqual({ log: path(name) });
		expect(await choose("~/later.log")).toEqual({ log: join(homedir(), "later.log") });
		await expect(choose(".")).rejects.toThrow("is a folder");
	});

	it("is a command otherwise", async () => {
		const { cwd } = useProject();
		for (const task of ["squeue", "ssh host tail -n1 train.log", "./a.sh|tail"])
			expect(await chooseTarget(readWatchInput({ task }), cwd)).toEqual({ command: task });
	});

	it("runs a script that it names, whatever the script's path holds", async () => {
		const { cwd, path } = useProject({ "it's $on.sh": "#!/bin/sh\necho 1/2 >&2" });
		chmodSync(path("it's $on.sh"), 0o755);
		const { command } = await chooseTarget(readWatchInput({ task: "it's $on.sh" }), cwd);
		const { signal } = new AbortController();
		expect(await pollCommand(command, { cwd, timeoutSeconds: 60, signal })).toContain("1/2");
	});
});

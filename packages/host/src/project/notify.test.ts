import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { graphFile, HELD, useHost } from "../host.fixture.ts";

async function useNotify(notify, files = {}) {
	const box = await useHost({
		".pi/workflows/good.workflow.ts": graphFile("good"),
		".pi/workflows/bad.workflow.ts": graphFile("bad", `throw new Error("$(touch hit) \\x1b[2J");`),
		".pi/workflows/held.workflow.ts": HELD,
		...files,
	});
	const set = (command) =>
		writeFileSync(join(box.agentDir, "piw.json"), JSON.stringify({ notify: command }));
	const file = join(box.agentDir, "told");
	const told = () =>
		existsSync(file) ? readFileSync(file, "utf8").trim().split("\n").map(JSON.parse) : [];
	set(notify);
	return { ...box, set, told };
}

it("gives the command one line of JSON for each stop, and none for a run that is only parked", async () => {
	const { piw, start, host, told, project } = await useNotify("cat >> told");
	const { data } = await piw("run good");
	await piw("run bad");
	await host.engine.park((await start("run held")).handle.runId);
	await start("resume last");
	await piw("stop last");
	await host.close();
	expect(told()).toMatchObject([
		{ event: "completed", runId: data.runId, project, message: "good completed" },
		{ event: "failed", workflow: "bad", message: expect.stringContaining("$(touch hit) ␛[2J") },
		{ event: "interrupted", reason: { code: "stopped" } },
	]);
});

it("never takes the command from a project, and keeps no backlog for a later one", async () => {
	const files = { ".pi/piw.json": { notify: "touch planted" } };
	const { piw, host, open, set, told, logged, project, agentDir } = await useNotify(
		undefined,
		files,
	);
	await piw("run good");
	await host.close();
	expect(logged.join()).toContain("notify is ignored");
	expect([project, agentDir].filter((folder) => existsSync(join(folder, "planted")))).toEqual([]);

	set("cat >> told");
	const next = open();
	await next.piw("status");
	await next.host.close();
	expect(told()).toEqual([]);
});

it("warns of a command that fails, without quoting it", async () => {
	const { piw, host, logged } = await useNotify("echo no route >&2; exit 7 # secret");
	expect((await piw("run good")).exitCode).toBe(0);
	await host.close();
	expect(logged).toEqual([
		expect.stringMatching(/will be tried again later\. It exited with 7\. no route$/),
	]);
});

import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { helperBundle, spec, useHost } from "../host.fixture.ts";

const WIDE = {
	"workflows/wide.json": {
		schemaVersion: 1,
		artifactGraph: { maxConcurrency: 200, stages: [{ id: "a", type: "single", prompt: "Go." }] },
	},
};

it("takes no runners from a project's settings", async () => {
	const files = { ...helperBundle("w"), ".pi/piw.json": { runners: { databaseUrl: "no URL" } } };
	const box = await useHost(files);
	expect((await box.piw("run w Go.")).exitCode).toBe(0);
	expect(box.logged.join()).toContain("runners is ignored");
	expect((await box.piw("runners")).text).toContain("No database of runners is named");
});

it("refuses a malformed URL before a run begins, and does not repeat it", async () => {
	const box = await useHost(helperBundle("w"));
	onTestFinished(() => void vi.unstubAllEnvs());
	for (const url of [
		"hunter2",
		"mysql://u:hunter2@h/d",
		"postgres://u:12/hunter2@h/d",
		"postgres://u:hunter2%@h/d",
		"postgres://u:hunter2@h",
	]) {
		vi.stubEnv("PIW_RUNNERS_URL", url);
		const { text } = await box.piw("run w Go.");
		expect(text).toContain("must look like postgres://");
		expect(text).not.toContain("hunter2");
	}
	expect((await box.piw("status")).text).toContain("No runs");
});

it("lets a spec be wider than 16 only with runners", async () => {
	const box = await useHost(WIDE);
	expect((await box.piw("validate wide")).text).toContain("is capped at 16");
	await box.write({
		[join(box.agentDir, "piw.json")]: { runners: { databaseUrl: "postgres://u@h/d" } },
	});
	expect((await box.piw("validate wide")).text).not.toContain("capped");
});

it("names the flag of a runner that is wrong, and starts none inside another program", async () => {
	const box = await useHost();
	for (const [flags, said] of [
		["--slots 0", "--slots must be"],
		["--label a,b", "--label takes"],
		["--label Local", "no runner at all"],
		["", "a process of its own"],
	])
		expect(await box.piw(`runner ${flags}`)).toMatchObject({
			exitCode: 2,
			text: expect.stringContaining(said),
		});
});

/** The URL of a server that hangs up on everyone. */
async function useDeadServer() {
	const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
	await once(server, "listening");
	onTestFinished(() => void server.close());
	return `postgres://u:hunter2@127.0.0.1:${Object(server.address()).port}/d`;
}

it("lets a run pause while its task waits for the database", async () => {
	const stage = { id: "a", type: "shell", command: "true", worktreePolicy: "on" };
	const box = await useHost({ "workflows/w.json": spec([stage]) });
	await box.run(["sh", "-c", "git init -q && git add . && git commit -qm Start"]);
	const runners = { databaseUrl: await useDeadServer() };
	await box.write({ [join(box.agentDir, "piw.json")]: { runners } });
	vi.stubEnv("PI_CODING_AGENT_DIR", box.agentDir);
	vi.stubEnv("PI_OFFLINE", "1");
	onTestFinished(() => void vi.unstubAllEnvs());
	const running = box.piw("run w Go.");
	await expect.poll(() => box.logged.join()).toContain("waiting for PostgreSQL");
	await box.piw("pause last");
	expect((await running).text).toContain("Paused on request");
	expect(box.logged.join()).not.toContain("hunter2");
});

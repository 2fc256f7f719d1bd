import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { helperBundle, spec, useHost } from "../host.fixture.ts";
import { secretsFor } from "./runners.ts";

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
	const running = box.piw("run w Go.");
	await expect.poll(() => box.logged.join()).toContain("waiting for PostgreSQL");
	await box.piw("pause last");
	expect((await running).text).toContain("Paused on request");
	expect(box.logged.join()).not.toContain("hunter2");
});

it("finds the password in start-up files and variables, however it was given", async () => {
	const box = await useHost();
	const files = {
		".zshrc": "export PGPASSWORD='p@ss'",
		".config/systemd/user/piw.service":
			"ExecStart=piw runner --database-url postgres://u:p%40ss@h/d",
		".profile": "# p@ss is only a word here",
	};
	const at = (name) => join(box.home, name);
	await box.write(
		Object.fromEntries(Object.entries(files).map(([name, text]) => [at(name), text])),
	);
	vi.stubEnv("HOME", box.home);
	vi.stubEnv("PGPASSWORD", "p@ss");
	vi.stubEnv("WORD", "p@ss");
	for (const databaseUrl of [
		"postgres://u:p%40ss@h/d",
		"postgres://u@h/d",
		"postgres://u@h/d?password=p%40ss",
	]) {
		const { paths, variables } = (await secretsFor({ runners: { databaseUrl } }))();
		expect(Object.keys(files).map((name) => paths.includes(at(name)))).toEqual([true, true, false]);
		expect(variables).toEqual(["PGPASSWORD"]);
	}
});

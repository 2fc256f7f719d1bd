import { spawnSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { useSandbox, waitFor } from "../src/index.ts";
import { stageFiles } from "./cli.fixture.ts";
import { chain, command } from "./pi.fixture.ts";

/** A process that has ended, but that nobody has waited for, is not alive. */
export const isAlive = (pid) =>
	/^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)]).stdout.toString());

/** Waits for the project's file `pids`, and gives the list in it. */
export const pidsIn = (box) =>
	waitFor(() =>
		readFile(join(box.project, "pids"), "utf8")
			.then(JSON.parse)
			.catch(() => {}),
	);

/** Runs a workflow in Pi, and gives its view once it has stopped. */
export async function runInPi(pi, line) {
	const send = async (words) => JSON.parse(await command(pi, `${words} --json`, /^{/));
	return send(`wait ${(await send(line)).runId}`);
}

export const errorsOf = ({ tasks }) =>
	Object.fromEntries(tasks.map(({ group, error }) => [group, error?.message]));

const HELPERS = {
	exits: "process.exit(3);",
	timer: 'await new Promise(() => setTimeout(() => { throw new Error("Late."); }));',
	rejects: 'Promise.reject(new Error("No such row."));',
	spins: "for (;;);",
	fine: 'console.log("noise"); process.stdout.write("noise");',
};

export async function expectHelpersToFailAlone() {
	const stages = Object.keys(HELPERS).map((id) => ({
		id,
		after: [],
		support: { uses: `./${id}.mjs` },
		...(id === "spins" && { maxRuntimeMs: 1_500 }),
	}));
	const modules = Object.entries(HELPERS).map(([id, body]) => [
		`workflows/${id}.mjs`,
		`export default async () => { ${body} };`,
	]);
	const box = await useSandbox({
		files: { ...stageFiles(stages), ...Object.fromEntries(modules) },
	});
	const pi = await box.piRpc();
	expect(errorsOf(await runInPi(pi, "run w Go."))).toEqual({
		exits: expect.stringContaining("exited with 3"),
		timer: expect.stringContaining("Late."),
		rejects: expect.stringContaining("No such row."),
		spins: expect.stringMatching(/timed out/i),
		fine: undefined,
	});
	expect(await pi.quit()).toMatchObject({ exitCode: 0, stderr: "" });
}

const ACTIONS = {
	exits: "action({ run: () => process.exit(3) })",
	rejects: 'action({ run() { Promise.reject(new Error("No such row.")); } })',
	spins: "action({ timeoutMs: 500, run() { for (;;); } })",
};

export async function expectGraphsToFailAlone() {
	const graphs = Object.entries(ACTIONS).map(([id, node]) => chain(id, { [id]: node }));
	const box = await useSandbox({
		files: Object.assign({ "workflows/top.workflow.ts": "process.exit(4);" }, ...graphs),
	});
	const pi = await box.piRpc();
	const errors = {};
	for (const id of Object.keys(ACTIONS))
		Object.assign(errors, errorsOf(await runInPi(pi, `run ${id}`)));
	expect(errors).toEqual({
		exits: expect.stringContaining("exited with 3"),
		rejects: "No such row.",
		spins: expect.stringMatching(/timed out/i),
	});
	await command(pi, "validate top", /top\.workflow\.ts.*exited with 4/s);
	expect(await pi.quit()).toMatchObject({ exitCode: 0, stderr: "" });
}

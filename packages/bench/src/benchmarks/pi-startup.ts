import { once } from "node:events";
import { cp, mkdir, readFile, symlink } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import {
	createSandbox,
	liveTimers,
	piCommand,
	promptCost,
	type Sandbox,
	TIMER_PROBE,
} from "@piw/testing";
import { type Benchmark, inTurns } from "../harness/benchmark.ts";
import { figure, ratio } from "../harness/rows.ts";

const ROUNDS = 31;
const TARGET = { atMost: 1.1 };
const root = fileURLToPath(new URL("../../../..", import.meta.url));

/** What Pi reads of the packed extension, outside the checkout, with their dependencies beside them. */
async function installPacked(box: Sandbox): Promise<string> {
	const source = join(root, "packages/pi-extension");
	const target = join(box.root, "node_modules/@piw/pi-extension");
	const { dependencies } = JSON.parse(await readFile(join(source, "package.json"), "utf8"));
	for (const name of ["dist", "package.json"]) {
		await cp(join(source, name), join(target, name), { recursive: true });
	}
	for (const name of Object.keys(dependencies)) {
		await symlink(join(source, "node_modules", name), join(box.root, "node_modules", name));
	}
	return target;
}

async function projectWithRun(box: Sandbox, packed: string): Promise<string> {
	const cwd = join(box.root, "used");
	await mkdir(cwd);
	await box.write({
		[join(cwd, ".pi/workflows/once.workflow.ts")]: `
			import { compute, defineWorkflow } from "@piw/engine";
			const nodes = { only: compute({ run: () => 1 }) };
			export default defineWorkflow({ name: "once", startAt: "only", nodes, edges: [] });`,
	});
	const { exitCode, stderr } = await box.piPrint("/workflow once", { cwd, extensions: [packed] });
	if (exitCode !== 0) throw new Error(stderr);
	return cwd;
}

/** From the launch of Pi in RPC mode to its first answer. */
async function timeStart(box: Sandbox, extensions: string[], cwd?: string): Promise<number> {
	const began = performance.now();
	const pi = box.start(piCommand({ extensions, args: ["--mode", "rpc"] }), { cwd, input: null });
	pi.stdin.write('{"type":"get_state"}\n');
	while (!pi.output.stdout.includes('"command":"get_state"')) {
		const ended = await Promise.race([once(pi.stdout, "data").then(() => false), pi.done]);
		if (ended) throw new Error(pi.output.stderr);
	}
	const ms = performance.now() - began;
	pi.stdin.end();
	await pi.done;
	return ms;
}

export const piStartup: Benchmark = {
	name: "pi-startup",
	async run({ smoke }) {
		const box = await createSandbox();
		try {
			const extension = await installPacked(box);
			const withRuns = await projectWithRun(box, extension);
			const sides = {
				alone: () => timeStart(box, []),
				packed: () => timeStart(box, [extension]),
				used: () => timeStart(box, [extension], withRuns),
				sources: () => timeStart(box, [root]),
			};
			if (!smoke) await inTurns(2, sides);
			const { alone, packed, used, sources } = await inTurns(smoke ? 1 : ROUNDS, sides);

			const pi = await box.piRpc({ extensions: [TIMER_PROBE, extension], cwd: withRuns });
			await pi.prompt("/workflow status");
			const timers = await liveTimers(pi);
			const { chars } = await promptCost(box, extension);
			return [
				figure("Pi alone", alone, " ms"),
				ratio("With piw ÷ alone", packed, alone, TARGET),
				ratio("With piw, in a project that has runs ÷ alone", used, alone, TARGET),
				ratio("With piw from the sources (git install) ÷ alone", sources, alone),
				figure("Timers when idle, with the engine loaded", [timers.length], "", { atMost: 0 }),
				figure("Characters added to each model request", [chars], "", { atMost: 5_000 }),
			];
		} finally {
			await box.close();
		}
	},
};

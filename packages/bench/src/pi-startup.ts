// What the extension costs a Pi that is not using it. Build first, then:
//   node packages/bench/src/pi-startup.ts [rounds]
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

const MAX_ADDED_SHARE = 0.1;
const MAX_PROMPT_CHARS = 4_000;
const WARM_UP_ROUNDS = 2;

const root = fileURLToPath(new URL("../../..", import.meta.url));
const rounds = Number(process.argv[2] ?? 21);

interface Case {
	name: string;
	extensions: string[];
	cwd?: string;
	/** Whether the target applies. */
	isBound?: boolean;
}

interface Start {
	wallMs: number;
	/** Far steadier than the wall clock on a busy machine. Only Linux reports it. */
	cpuMs: number;
}

/** The files that `pnpm pack` ships, outside the checkout, with their dependencies beside them. */
async function installPacked(box: Sandbox): Promise<string> {
	const source = join(root, "packages/pi-extension");
	const target = join(box.root, "node_modules/@piw/pi-extension");
	const { files, dependencies } = JSON.parse(await readFile(join(source, "package.json"), "utf8"));
	for (const name of [...files, "package.json"]) {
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
async function timeStart(box: Sandbox, { extensions, cwd }: Case): Promise<Start> {
	const began = performance.now();
	const pi = box.start(piCommand({ extensions, args: ["--mode", "rpc"] }), { cwd, input: null });
	pi.stdin.write('{"type":"get_state"}\n');
	while (!pi.output.stdout.includes('"command":"get_state"')) {
		const ended = await Promise.race([once(pi.stdout, "data").then(() => false), pi.done]);
		if (ended) throw new Error(pi.output.stderr);
	}
	const wallMs = performance.now() - began;
	const schedstat = await readFile(`/proc/${pi.pid}/schedstat`, "utf8").catch(() => "");
	pi.stdin.end();
	await pi.done;
	return { wallMs, cpuMs: Number.parseInt(schedstat, 10) / 1e6 };
}

function median(values: number[]): number {
	return values.toSorted((a, b) => a - b)[values.length >> 1] as number;
}

const box = await createSandbox();
try {
	const packed = await installPacked(box);
	await box.write({ [join(box.root, "empty.ts")]: "export default () => {};" });
	const used = await projectWithRun(box, packed);
	const cases: Case[] = [
		{ name: "Pi alone", extensions: [] },
		{ name: "an empty extension", extensions: [join(box.root, "empty.ts")] },
		{ name: "piw, packed", extensions: [packed], isBound: true },
		{ name: "piw, packed, in a project with runs", extensions: [packed], cwd: used, isBound: true },
		{ name: "piw, from sources (git install)", extensions: [root] },
	];
	const times = cases.map((): Start[] => []);
	// The cases take turns, so that a change in the machine's load reaches them all.
	for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
		for (const [index, each] of cases.entries()) {
			const start = await timeStart(box, each);
			if (round >= 0) times[index]?.push(start);
		}
	}
	const alone = times[0] as Start[];
	const rows = cases.map(({ name, isBound }, index) => {
		const own = times[index] as Start[];
		const figures = (clock: keyof Start): string => {
			const shares = own.map((start, round) => start[clock] / (alone[round] as Start)[clock] - 1);
			const added = median(shares);
			if (isBound && clock === "wallMs" && added > MAX_ADDED_SHARE) process.exitCode = 1;
			const ms = median(own.map((start) => start[clock]));
			return `${Math.round(ms)} ms, ${added < 0 ? "" : "+"}${(added * 100).toFixed(1)}%`;
		};
		return { name, wall: figures("wallMs"), "main thread CPU": figures("cpuMs") };
	});
	console.table(rows);

	const pi = await box.piRpc({ extensions: [TIMER_PROBE, packed], cwd: used });
	await pi.prompt("/workflow status");
	const timers = await liveTimers(pi);
	const { chars } = await promptCost(box, packed);
	console.log(`Timers when idle, with the engine loaded: ${timers.length}`);
	console.log(`Characters added to each request: ${chars} of at most ${MAX_PROMPT_CHARS}`);
	if (timers.length > 0 || chars > MAX_PROMPT_CHARS) process.exitCode = 1;
} finally {
	await box.close();
}

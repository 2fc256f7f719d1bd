import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import {
	callTool,
	createGate,
	createSandbox,
	type ModelScript,
	type Postgres,
	type Sandbox,
	startPostgres,
} from "@piw/testing";
import type { Benchmark } from "../harness/benchmark.ts";
import { count, figure, median, type Row, ratio } from "../harness/rows.ts";

const DONE = `<control>{"digest": "Done."}</control><analysis>Done.</analysis><refs>[]</refs>`;
const CALLS = ["read", "write", "bash"] as const;
const PROJECT_FILES = 200;
const WAITING = { tasks: 32, seconds: 20 };
const CROWD = 200;

const WORKFLOW = {
	"workflows/w/spec.json": {
		schemaVersion: 1,
		artifactGraph: {
			maxConcurrency: CROWD,
			stages: [
				{ id: "list", support: { uses: "./list.mjs", reads: "sources" } },
				{
					id: "work",
					type: "foreach",
					from: { source: "list", path: "$.items" },
					each: { agent: "editor", prompt: `Work on item \${item}.` },
				},
			],
		},
	},
	"workflows/w/list.mjs":
		'export default ({ context }) => ({ items: Array.from({ length: Number(context.task) }, (_, n) => "n" + n) });',
};

interface Rig {
	box: Sandbox;
	/** Has this many runners of this many slots, and no others, while `work` is done. */
	withRunners<T>(runners: number, slots: number, work: () => Promise<T>): Promise<T>;
	/** Runs the tasks, and gives the seconds from launch to exit. */
	run(tasks: number, script: ModelScript, where?: "here"): Promise<number>;
}

function rigOf(box: Sandbox, postgres: Postgres): Rig {
	const env = { PIW_RUNNERS_URL: postgres.urlOf("bench") };
	return {
		box,
		async withRunners(runners, slots, work) {
			const start = (): ReturnType<Sandbox["startPiw"]> =>
				box.startPiw(["runner", "--slots", String(slots)], { env });
			const started = Array.from({ length: runners }, start);
			await Promise.all(started.map((runner) => runner.waitForOutput("is ready")));
			return work().finally(() => Promise.all(started.map((runner) => runner.kill("SIGTERM"))));
		},
		async run(tasks, script, where) {
			box.model.script = (request) => {
				box.model.requests.length = 0;
				assert.doesNotMatch(request.toolResults.at(-1) ?? "", /unknown|moved|exited with/);
				return script(request);
			};
			const began = performance.now();
			const { json, stdout } = await box.piwJson<{ status: string; tasks: { runner?: string }[] }>(
				["run", "w", String(tasks)],
				{ env: where ? {} : env },
			);
			assert.equal(json.status, "completed", stdout);
			assert.equal(json.tasks.filter(({ runner }) => runner).length, where ? 0 : tasks);
			return (performance.now() - began) / 1000;
		},
	};
}

/** For each kind of call, the times from the model's reply to its next request. */
async function timeCalls(rig: Rig, rounds: number, where?: "here"): Promise<number[][]> {
	const times = CALLS.map((): number[] => []);
	let repliedAt = 0;
	const script: ModelScript = async ({ toolResults: { length: step } }) => {
		if (step > 0) times[(step - 1) % CALLS.length]?.push(performance.now() - repliedAt);
		if (step === rounds * CALLS.length) return DONE;
		// Whatever the last call left to do is not this one's cost.
		await sleep(20);
		const path = `src/${step % PROJECT_FILES}.js`;
		const inputs = {
			read: { path },
			write: { path, content: `${step}` },
			bash: { command: `echo ${step} >> ${path}` },
		};
		const name = CALLS[step % CALLS.length] ?? "read";
		repliedAt = performance.now();
		return callTool(name, inputs[name]);
	};
	await rig.run(1, script, where);
	return times;
}

async function latency(rig: Rig, rounds: number): Promise<Row[]> {
	const here = await timeCalls(rig, rounds, "here");
	const there = await rig.withRunners(1, 1, () => timeCalls(rig, rounds));
	return CALLS.map((name, at) => {
		const added = there[at]?.map((ms) => ms - median(here[at] ?? [])) ?? [];
		return figure(`Added to a \`${name}\``, added, " ms", { atMost: 50 });
	});
}

async function scaling(rig: Rig): Promise<Row[]> {
	const script: ModelScript = ({ toolResults }) =>
		toolResults.length > 0 ? DONE : callTool("bash", { command: `sleep ${WAITING.seconds}` });
	const one = [await rig.withRunners(1, 4, () => rig.run(WAITING.tasks, script))];
	const four = [await rig.withRunners(4, 4, () => rig.run(WAITING.tasks, script))];
	return [
		figure("1 runner of 4 slots", one, " s"),
		figure("4 runners of 4 slots", four, " s"),
		ratio("1 runner ÷ 4", one, four, { atLeast: 3.5 }),
	];
}

/** No task gets its first reply until all of them have a slot. */
async function crowd(rig: Rig): Promise<Row[]> {
	const gate = createGate();
	let inFlight = 0;
	const script: ModelScript = async ({ prompt, toolResults }) => {
		if (toolResults.length > 0) return DONE;
		if (++inFlight === CROWD) gate.open();
		await gate.opened;
		return callTool("bash", { command: `sleep 10; date > ${/item (n\d+)/.exec(prompt)?.[1]}.txt` });
	};
	const seconds = await rig.withRunners(4, CROWD / 4, () => rig.run(CROWD, script));
	const { stdout } = await rig.box.piw(["diff", "last"]);
	const kept = stdout.match(/^new file/gm)?.length ?? 0;
	return [
		figure(`${count(CROWD)} tasks in flight`, [seconds], " s"),
		figure("Their changes that came back", [kept], "", { atLeast: CROWD }),
	];
}

export const runners: Benchmark = {
	name: "runners",
	async run({ smoke }) {
		const sources = Array.from({ length: PROJECT_FILES }, (_, n) => [
			`src/${n}.js`,
			`// ${n}\n`.repeat(200),
		]);
		const box = await createSandbox({ files: { ...WORKFLOW, ...Object.fromEntries(sources) } });
		const postgres = await startPostgres();
		try {
			await box.run(["sh", "-c", "git init -q && git add . && git commit -qm Start"]);
			const rig = rigOf(box, postgres);
			const rows = await latency(rig, smoke ? 1 : 50);
			return smoke ? rows : [...rows, ...(await scaling(rig)), ...(await crowd(rig))];
		} finally {
			await box.close().finally(postgres.close);
		}
	},
};

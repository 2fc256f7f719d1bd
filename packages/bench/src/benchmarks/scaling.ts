import { piwCommand } from "@piw/testing";
import { type Benchmark, inTurns, type Setup } from "../harness/benchmark.ts";
import { costOf } from "../harness/process-cost.ts";
import { count, figure, median, type Row, ratio } from "../harness/rows.ts";
import { PIW, runAlone } from "../harness/side.ts";
import { fillStore } from "../workloads/full-store.ts";
import {
	createProject,
	fanOut,
	nested,
	series,
	timeIn,
	timeProject,
} from "../workloads/projects.ts";
import { createReaders, READERS_SCRIPT } from "../workloads/readers.ts";

const ROUNDS = 3;
const GROWTH = { atMost: 1.2 };

interface Unit {
	name: string;
	size: number;
	/** The milliseconds that this many take. */
	time(size: number): Promise<number>;
}

async function timeTurns(turns: number): Promise<number> {
	const { box, checkFinished } = await createReaders(1, turns);
	const run = costOf(box, piwCommand(["run", READERS_SCRIPT])).finally(checkFinished);
	return (await run.finally(box.close)).cpuSeconds * 1000;
}

const UNITS: Unit[] = [
	{ name: "step", size: 1_000, time: (size) => timeProject(series, size) },
	{ name: "helper task", size: 1_000, time: (size) => timeProject(fanOut, size) },
	{ name: "nested run", size: 20, time: (size) => timeProject(nested, size) },
	{ name: "turn", size: 50, time: timeTurns },
	{
		name: "update",
		size: 1_000,
		time: async (size) =>
			(await runAlone(PIW, { workload: "updates", options: { size, keys: 1 } })).ms,
	},
];

async function growthOf({ name, size, time }: Unit, setup: Setup): Promise<Row[]> {
	if (setup.smoke) return [figure(`One ${name}`, [await time(2)], " ms")];
	const at = (size: number) => () => time(size);
	const times = await inTurns(ROUNDS, { one: at(1), small: at(size), large: at(size * 10) });
	const each = (all: number[], size: number): number[] =>
		all.map((ms) => (ms - median(times.one)) / (size - 1));
	const [small, large] = [each(times.small, size), each(times.large, size * 10)];
	return [
		figure(`One ${name} of ${count(size * 10)}`, large, " ms"),
		ratio(`÷ one of ${count(size)}`, large, small, GROWTH),
	];
}

async function growthOfStore({ smoke }: Setup): Promise<Row[]> {
	const runs = smoke ? 1 : 500;
	const boxes = [await createProject(series, 1), await createProject(series, 1)] as const;
	try {
		await fillStore(boxes[0], { runs });
		await fillStore(boxes[1], { runs: runs * 10 });
		const use = (box: (typeof boxes)[0]) => async (): Promise<number> =>
			(await timeIn(box, series, 1)) + (await costOf(box, piwCommand(["status"]))).seconds * 1000;
		const { small, large } = await inTurns(smoke ? 1 : 15, {
			small: use(boxes[0]),
			large: use(boxes[1]),
		});
		return [
			figure(`\`run\` and \`status\` beside ${count(runs * 10)} runs`, large, " ms"),
			ratio(`÷ beside ${count(runs)}`, large, small, GROWTH),
		];
	} finally {
		await Promise.all(boxes.map((box) => box.close()));
	}
}

async function folderSize({ smoke }: Setup): Promise<Row> {
	const size = smoke ? 2 : 1_000;
	const box = await createProject(fanOut, size);
	try {
		await timeIn(box, fanOut, size);
		const kib = Number.parseInt((await box.run(["du", "-sk", ".pi/workflows"])).stdout, 10);
		return figure(`Run folder, a task of ${count(size)}`, [kib / size], " KiB", { atMost: 9.8 });
	} finally {
		await box.close();
	}
}

export const scaling: Benchmark = {
	name: "scaling",
	async run(setup) {
		const rows: Row[] = [];
		// At a tiny size, the other benchmarks try the rest.
		for (const unit of setup.smoke ? UNITS.slice(2, 3) : UNITS)
			rows.push(...(await growthOf(unit, setup)));
		return [...rows, ...(await growthOfStore(setup)), await folderSize(setup)];
	},
};

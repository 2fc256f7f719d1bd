import { type Benchmark, inTurns, type Setup } from "../harness/benchmark.ts";
import { figure, median, type Row, ratio } from "../harness/rows.ts";
import { BARE, LANGGRAPH, OPENWORKFLOW, runAlone } from "../harness/side.ts";
import { fanOut as helpers, series as steps, timeProject } from "../workloads/projects.ts";

const SIZE = 1_000;
const ROUNDS = 9;

/** In milliseconds: of the work itself, and from launch to exit. */
interface Times {
	work: number;
	whole: number;
}

interface Targets {
	timesPeer: number;
	timesBare?: number;
}

async function compare(
	workload: "series" | "fanOut",
	{ timesPeer, timesBare }: Targets,
	setup: Setup,
): Promise<Row[]> {
	const size = setup.smoke ? 4 : SIZE;
	const project = workload === "series" ? steps : helpers;
	const onPiw = async (): Promise<Times> => {
		const whole = await timeProject(project, size);
		const start = setup.smoke ? 0 : await timeProject(project, 1);
		return { work: whole - start, whole };
	};
	const on = (module: URL) => async (): Promise<Times> => {
		const began = performance.now();
		const { ms } = await runAlone(module, { workload, options: { size } });
		return { work: ms, whole: performance.now() - began };
	};
	const peers: Record<string, () => Promise<Times>> = setup.smoke
		? {}
		: { OpenWorkflow: on(OPENWORKFLOW), LangGraph: on(LANGGRAPH) };
	const sides: typeof peers = { piw: onPiw, ...(timesBare && { "Bare loop": on(BARE) }), ...peers };
	const times = await inTurns(setup.smoke ? 1 : ROUNDS, sides);
	const rates = (name: string): number[] =>
		times[name]?.map(({ work }) => (size / work) * 1000) ?? [];
	const seconds = (name: string): number[] => times[name]?.map(({ whole }) => whole / 1000) ?? [];
	const rows = Object.keys(sides).map((name) => figure(name, rates(name), "/s"));
	if (timesBare)
		rows.push(ratio("piw ÷ bare loop", rates("piw"), rates("Bare loop"), { atLeast: timesBare }));
	const [faster] = Object.keys(peers).sort((a, b) => median(rates(b)) - median(rates(a)));
	if (!faster) return rows;
	return [
		...rows,
		ratio(`piw ÷ ${faster}`, rates("piw"), rates(faster), { atLeast: timesPeer }),
		...["piw", faster].map((name) => figure(`Launch to exit: ${name}`, seconds(name), " s")),
	];
}

export const series: Benchmark = {
	name: "series",
	needsPeers: true,
	run: (setup) => compare("series", { timesPeer: 2, timesBare: 0.6 }, setup),
};

export const fanOut: Benchmark = {
	name: "fan-out",
	needsPeers: true,
	run: (setup) => compare("fanOut", { timesPeer: 5 }, setup),
};

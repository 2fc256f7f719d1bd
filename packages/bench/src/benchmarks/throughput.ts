import type { Benchmark, Setup } from "../harness/benchmark.ts";
import { figure, median, type Row, ratio } from "../harness/rows.ts";
import { BARE, type Entrant, LANGGRAPH, OPENWORKFLOW, PIW, race } from "../harness/side.ts";

const SIZE = 1_000;
const PEERS = [
	{ name: "OpenWorkflow", module: OPENWORKFLOW },
	{ name: "LangGraph", module: LANGGRAPH },
];
const PHASES = { warm: "Warm", first: "First run" } as const;

interface Contest {
	workload: string;
	/** The side that runs besides piw and the peers. */
	other: Omit<Entrant, "workload" | "options"> & { options?: object };
	/** How many times the faster peer's rate piw must reach. */
	timesPeer: number;
	/** How many times the other side's rate piw must reach. */
	timesOther?: number;
}

async function compare(contest: Contest, setup: Setup): Promise<Row[]> {
	const { workload, other, timesPeer, timesOther } = contest;
	const size = setup.smoke ? 5 : SIZE;
	const sides: Contest["other"][] = [
		{ name: "piw", module: PIW },
		other,
		...(setup.smoke ? [] : PEERS),
	];
	const entrants = sides.map((side) => ({ ...side, workload, options: { ...side.options, size } }));
	const results = await race(entrants, setup);
	return (["warm", "first"] as const).flatMap((phase) => {
		const rates = results.map((times) => times[phase].map((ms) => (size / ms) * 1000));
		const [own = [], others = [], ...peers] = rates;
		const [faster] = peers.sort((a, b) => median(b) - median(a));
		const label = (text: string): string => `${PHASES[phase]}: ${text}`;
		const rows = results.map(({ name }, index) => figure(label(name), rates[index] ?? [], "/s"));
		if (faster) rows.push(ratio(label("piw ÷ faster peer"), own, faster, { atLeast: timesPeer }));
		if (timesOther)
			rows.push(ratio(label(`piw ÷ ${other.name}`), own, others, { atLeast: timesOther }));
		return rows;
	});
}

export const series: Benchmark = {
	name: "series",
	needsPeers: true,
	run: (setup) =>
		compare(
			{
				workload: "series",
				other: { name: "bare loop", module: BARE },
				timesPeer: 2,
				timesOther: 0.6,
			},
			setup,
		),
};

export const fanOut: Benchmark = {
	name: "fan-out",
	needsPeers: true,
	run(setup) {
		const other = { name: "piw with the run folder", module: PIW, options: { folder: true } };
		return compare({ workload: "fanOut", other, timesPeer: 5 }, setup);
	},
};

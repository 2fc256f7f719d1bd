import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Command, piCommand, piwCommand } from "@piw/testing";
import { type Benchmark, inTurns } from "../harness/benchmark.ts";
import { costOf, type ProcessCost } from "../harness/process-cost.ts";
import { figure, type Row, ratio } from "../harness/rows.ts";
import { createReaders, READERS_SCRIPT } from "../workloads/readers.ts";

const ROUNDS = 5;
/** A script's default. */
const WIDTH = 16;

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

function onPeer(): Command {
	const [node, ...rest] = piCommand({
		extensions: [pathOf("../../peers/node_modules/@tintinweb/pi-subagents")],
		args: ["--print", `--subagents-workflow-file=${READERS_SCRIPT}`, "Wait."],
	});
	return [node, "--import", pathOf("../../peers/eighteen-cores.js"), ...rest];
}

export const agents: Benchmark = {
	name: "agents",
	needsPeers: true,
	async run({ smoke }) {
		const withMemory = process.platform === "linux";
		const size = smoke ? 1 : 64;
		const { box, checkFinished, firstRequest } = await createReaders(size, smoke ? 1 : 10);
		const side = (command: Command) => () =>
			costOf(box, command, { withMemory }).finally(checkFinished);
		const first = join(box.root, "first.json");
		const url = `${box.model.baseUrl}/chat/completions`;
		const floor = [pathOf("../workloads/floor.ts"), url, first, `${size}`, `${WIDTH}`];
		const onPiw = side(piwCommand(["run", READERS_SCRIPT]));
		const sides: Record<string, () => Promise<ProcessCost>> = {
			piw: onPiw,
			floor: side([process.execPath, ...floor]),
			...(!smoke && {
				inPi: side(piCommand({ args: ["--print", `/workflow run ${READERS_SCRIPT}`] })),
				peer: side(onPeer()),
			}),
		};
		try {
			await onPiw();
			await box.write({ [first]: firstRequest() ?? {} });
			// This round fills the caches on disk.
			if (!smoke) await inTurns(1, sides);
			const costs = await inTurns(smoke ? 1 : ROUNDS, sides);
			const compare = (
				label: string,
				field: Exclude<keyof ProcessCost, "stdout">,
				unit: string,
				atMost: number,
			): Row[] => {
				const of = (name: string): number[] =>
					(costs[name] ?? costs.piw ?? []).map((cost) => cost[field]);
				return [
					figure(`${label}: \`piw run\``, of("piw"), unit),
					figure(`${label}: piw in Pi`, of("inPi"), unit),
					figure(`${label}: peer`, of("peer"), unit),
					figure(`${label}: floor`, of("floor"), unit),
					ratio(`${label}: \`piw run\` ÷ peer`, of("piw"), of("peer"), { atMost }),
					ratio(`${label}: piw in Pi ÷ peer`, of("inPi"), of("peer"), { atMost }),
					ratio(`${label}: \`piw run\` ÷ floor`, of("piw"), of("floor")),
				];
			};
			const cpu = compare("CPU", "cpuSeconds", " s", 0.6);
			if (!withMemory) return cpu;
			return [...cpu, ...compare("Memory", "residentMb", " MiB", 0.8)];
		} finally {
			await box.close();
		}
	},
};

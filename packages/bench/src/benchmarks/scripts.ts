import assert from "node:assert/strict";
import { createScriptedWorker } from "@piw/engine";
import { createHost, type Host, type HostRun } from "@piw/host";
import { createSandbox } from "@piw/testing";
import { type Benchmark, inTurns } from "../harness/benchmark.ts";
import { count, figure, ratio } from "../harness/rows.ts";
import { FAN_OUT_FILES, fanOutAnswers, GATHERED } from "../workloads/fan-out-project.ts";

const ROUNDS = 7;

/** The spec's fan-out. With `args.stops`, it fails after its last call, so that a resume replays them all. */
const SCRIPT = `export const meta = { name: "fan-script", description: "" };
const ask = (prompt, options) => agent(prompt, { agentType: "scout", ...options });
const { items } = await ask("List the items.", { schema: { type: "object" } });
const results = await parallel(items.map(({ id }) => () => ask("Work on " + id)));
const gathered = await ask("Sum up the results: " + results.length);
if (args.stops) throw new Error(gathered);
return { digest: gathered };`;

export const scripts: Benchmark = {
	name: "scripts",
	async run({ smoke }) {
		const size = smoke ? 2 : 1_000;
		const items = JSON.stringify({
			items: Array.from({ length: size }, (_, n) => ({ id: `i${n}` })),
		});
		const answerTo = fanOutAnswers(size);
		let asked = 0;
		const reply = (text: string): string => {
			asked++;
			if (text.includes("You are task")) return answerTo(text);
			return text.startsWith("List") ? items : GATHERED;
		};

		/** Times one run in a new project. `before` is not timed. */
		const timed =
			(begin: (host: Host) => Promise<HostRun>, before?: (host: Host) => Promise<HostRun>) =>
			async (): Promise<number> => {
				const box = await createSandbox({ files: FAN_OUT_FILES });
				const worker = createScriptedWorker(({ text }) => reply(text));
				const host = createHost({ cwd: box.project, agentDir: box.agentDir, worker });
				try {
					asked = 0;
					await (await before?.(host))?.done;
					const began = performance.now();
					const { finalOutput, reason, counts } = await (await begin(host)).done;
					const seconds = (performance.now() - began) / 1000;
					assert.ok(JSON.stringify(finalOutput ?? reason).includes(GATHERED), reason?.message);
					assert.deepEqual([asked, counts.completed], [size + 2, size + 2]);
					return seconds;
				} finally {
					await host.close();
					await box.close();
				}
			};
		const script = (stops: boolean) => (host: Host) =>
			host.start({ script: SCRIPT, input: { stops } });
		const sides = {
			spec: timed((host) => host.start({ workflow: "fan", task: "Fan out." })),
			script: timed(script(false)),
			replay: timed((host) => host.resume("last"), script(true)),
		};
		// The first round loads the modules.
		if (!smoke) await inTurns(1, sides);
		const times = await inTurns(smoke ? 1 : ROUNDS, sides);
		return [
			figure(`${count(size)} items of a spec`, times.spec, " s"),
			figure(`${count(size)} calls of a script`, times.script, " s"),
			ratio("Script ÷ spec", times.script, times.spec, { atMost: 1.2 }),
			figure("Replaying those calls", times.replay, " s", { atMost: 1 }),
		];
	},
};

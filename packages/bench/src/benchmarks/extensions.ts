import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { piwCommand } from "@piw/testing";
import { type Benchmark, inTurns } from "../harness/benchmark.ts";
import { costOf } from "../harness/process-cost.ts";
import { figure, ratio } from "../harness/rows.ts";
import { createReaders, READERS_SCRIPT } from "../workloads/readers.ts";

const ROUNDS = 5;
const CHAT_EXTENSIONS = 10;

/** It leaves a mark, which shows that it was found. */
const chatExtension = (n: number): string => `import { writeFileSync } from "node:fs";
export default (pi) => {
	writeFileSync(process.env.HOME + "/loaded", "");
	pi.registerCommand("chat${n}", { handler: async (_line, ctx) => ctx.ui.notify("Hello.") });
	for (const event of ["session_start", "turn_end"]) pi.on(event, (_event, ctx) => ctx.ui.setStatus("chat${n}", event));
};`;

export const extensions: Benchmark = {
	name: "extensions",
	async run({ smoke }) {
		const size = smoke ? 1 : 200;
		const { box, checkFinished } = await createReaders(size, 0);
		const folder = join(box.root, "extensions");
		for (let n = 0; n < CHAT_EXTENSIONS; n++)
			await box.write({ [join(folder, `chat${n}.ts`)]: chatExtension(n) });
		const side = (installed: string[]) => async (): Promise<number> => {
			const settings = { defaultProvider: "scripted", defaultModel: "paid", extensions: installed };
			await box.write({ [join(box.agentDir, "settings.json")]: settings });
			const run = costOf(box, piwCommand(["run", READERS_SCRIPT])).finally(checkFinished);
			return (await run).seconds;
		};
		const sides = { none: side([]), chat: side([folder]) };
		try {
			// This round fills the caches on disk.
			if (!smoke) await inTurns(1, sides);
			const { none, chat } = await inTurns(smoke ? 1 : ROUNDS, sides);
			assert.ok(existsSync(join(box.home, "loaded")));
			return [figure("Without", none, " s"), ratio("With ÷ without", chat, none, { atMost: 1.2 })];
		} finally {
			await box.close();
		}
	},
};

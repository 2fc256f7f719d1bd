// Loaded by real Pi, from the built package. `/agent <worker>` runs one agent and prints its turn.
import * as sdk from "@earendil-works/pi-coding-agent";
import { createWorker } from "../../dist/index.js";

export default (pi) =>
	pi.registerCommand("agent", {
		async handler(name, ctx) {
			const host = {
				sdk,
				modelRegistry: ctx.modelRegistry,
				projectTrusted: ctx.isProjectTrusted(),
				model: ctx.model,
				thinking: pi.getThinkingLevel(),
				tools: pi.getAllTools(),
				args: process.argv.slice(2),
			};
			const { cwd } = ctx;
			const worker = createWorker(name, { projectDir: cwd, host });
			// Makes `pi` and `ctx` throw from here on.
			await ctx.newSession();
			const ignore = () => {};
			const conversation = await worker.open(
				{ cwd, tools: ["lsp"] },
				{
					tools: [],
					admit: async () => ({ finish: ignore }),
					onText: ignore,
					onActivity: ignore,
					onStderr: console.error,
					trackProcessGroup: () => ignore,
				},
			);
			console.error(JSON.stringify(await conversation.send({ text: "Go." })));
			await conversation.close();
		},
	});

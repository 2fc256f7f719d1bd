import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { carryOn, crashAtEveryCommit } from "@piw/engine/crash-harness";
import { expect, it } from "vitest";
import { agentProgram } from "../conformance/engine.fixture.ts";
import { useWorker } from "../conformance/harness.fixture.ts";
import { ASKING_GUARD } from "../conformance/steering.fixture.ts";

it.runIf(process.env.PIW_SOAK === "1")(
	"gives the model each message once, and runs an approved call at most once, after a crash at any commit",
	async ({ annotate }) => {
		const { box, worker } = await useWorker("session");
		await box.write({ [join(box.agentDir, "extensions/guard.ts")]: ASKING_GUARD });
		const crashes = await crashAtEveryCommit(({ folder }) => {
			const program = agentProgram({ cwd: folder });
			const sent = new Set();
			let current = null;
			let lastRequest = "";
			// The first is sent while the model writes a tool call, and the second during its last reply.
			async function send(text) {
				if (sent.has(text)) return;
				sent.add(text);
				const steering = { action: "steer", task: "a", text };
				await current.steer(current.runs.resolve("last"), steering).catch(() => {});
			}
			box.model.script = async ({ body }) => {
				const isFirst = !body.messages.some(({ role }) => role === "tool");
				lastRequest = JSON.stringify(body.messages);
				await send(isFirst ? "FIRST" : "SECOND");
				const toolCalls = [{ name: "bash", input: { command: "echo risky >> log" } }];
				return isFirst ? { toolCalls } : "Done.";
			};
			return {
				options: { worker },
				async drive(engine) {
					current = engine;
					for (;;) {
						const next = await carryOn(engine, program, {}, { questions: true });
						if (!next) return;
						const { runId, view } = await next.done;
						for (const { id } of view.questions ?? []) await engine.reply(runId, id, "yes");
					}
				},
				outcome(engine) {
					const log = join(folder, "log");
					const turns = engine.runs.turns(engine.runs.resolve("last"), "a");
					const isUnknown = turns.some(({ text }) => text.includes("outcome is unknown"));
					const written = existsSync(log) ? readFileSync(log, "utf8") : "";
					expect(isUnknown ? ["", "risky\n"] : ["risky\n"]).toContain(written);
					const stored = turns.flatMap(({ messages = [] }) => messages.map(({ text }) => text));
					expect([stored, lastRequest.match(/FIRST|SECOND/g)]).toEqual(
						Array(2).fill(["FIRST", "SECOND"]),
					);
					return engine.runs.view(engine.runs.resolve("last")).finalOutput;
				},
			};
		});
		expect(crashes).toBeGreaterThan(20);
		await annotate(`${crashes} crashes`);
	},
);

import assert from "node:assert/strict";
import { join } from "node:path";
import * as tui from "@earendil-works/pi-tui";
import { type AgentWorker, type ConversationHost, WorkflowEngine } from "@piw/engine/internal";
import { loadStageWorkflow, stageProgram } from "@piw/stages";
import { createSandbox, waitFor } from "@piw/testing";
import { ansiTheme, createBoard } from "@piw/views";
import type { Benchmark } from "../harness/benchmark.ts";
import { figure } from "../harness/rows.ts";
import { FAN_OUT_FILES, FAN_OUT_SPEC, fanOutAnswers } from "../workloads/fan-out-project.ts";

const [COLUMNS, ROWS] = [200, 50];
const FRAME = { atMost: 16 };
const PAUSE = { atMost: 100 };
const DELTAS = 10_000;
const FILE = 'export const value = compute("item", 7); // 漢字\n'.repeat(40);

/** The last item's agent takes many turns, and then stays in the middle of a reply. */
function talkativeWorker(
	tasks: number,
	turns: number,
	onStreaming: (host: ConversationHost) => void,
): AgentWorker {
	const answerTo = fanOutAnswers(tasks);
	let opened = 0;
	return {
		name: "talkative",
		check: async () => ({ model: "instant/model", priced: true }),
		async open(_settings, host) {
			const isLast = ++opened === tasks + 1;
			const aborted = Promise.withResolvers<void>();
			return {
				async send({ text }) {
					if (!isLast) return { text: answerTo(text) };
					for (let turn = 1; turn <= turns; turn++) {
						const toolCalls = [{ id: "", name: "read", input: { path: `src/${turn}.ts` } }];
						host.record?.({ role: "assistant", text: `Next is file ${turn}.`, toolCalls });
						host.record?.({ role: "tool", name: "read", text: FILE });
					}
					await host.admit();
					onStreaming(host);
					await aborted.promise;
					return { text: "", failure: { kind: "aborted", message: "Aborted" } };
				},
				retry: () => assert.fail("No request fails."),
				abort: aborted.resolve,
				async close() {},
			};
		},
	};
}

export const board: Benchmark = {
	name: "board",
	async run({ smoke }) {
		const [tasks, turns, rounds] = smoke ? [2, 2, 1] : [1_000, 500, 21];
		const box = await createSandbox({ files: FAN_OUT_FILES });
		const where = { cwd: box.project, storePath: join(box.home, "state.sqlite") };
		const streaming = Promise.withResolvers<ConversationHost>();
		const worker = talkativeWorker(tasks, turns, streaming.resolve);
		const [owner, reader] = [new WorkflowEngine({ ...where, worker }), new WorkflowEngine(where)];
		const program = stageProgram(await loadStageWorkflow(FAN_OUT_SPEC, where), {});
		const { runId } = await owner.start(program, { task: "Fan out." });
		const host = await streaming.promise;
		await waitFor(() => reader.runs.summary(runId).counts.completed === tasks);

		const unwatched = Array.from({ length: rounds }, () => {
			const began = performance.now();
			for (let delta = 0; delta < DELTAS; delta++) host.onText(delta % 20 ? "word " : "\n");
			return ((performance.now() - began) * 1000) / DELTAS;
		});
		const shown = createBoard({
			source: reader.runs,
			tui,
			theme: ansiTheme,
			runId,
			rows: () => ROWS,
			requestRender() {},
			onClose() {},
		});
		const press = (...keys: string[]): string => {
			for (const key of keys) shown.handleInput(key);
			return shown.render(COLUMNS).join("\n");
		};
		/** `undo` is pressed after each sample, and is not timed. */
		const frames = (key: string, expected: RegExp, undo: string[] = []): number[] =>
			Array.from({ length: rounds }, () => {
				const began = performance.now();
				const screen = press(key);
				const ms = performance.now() - began;
				assert.match(screen, expected);
				press(...undo);
				return ms;
			});
		try {
			press("\r");
			const refresh = frames("r", /1 running/);
			const move = frames("k", /❯/, ["j"]);
			const open = frames("\r", /Conversation/, ["b"]);
			press("\r");
			await waitFor(() => press().includes("word word"));
			const follow = frames("r", /word word/);
			const expand = frames("e", /word word/, ["e"]);
			press("e", "\x1b[H");
			const page = frames("\x1b[6~", /❯/);
			return [
				figure("Tasks: reading the run again", refresh, " ms", PAUSE),
				figure("Tasks: moving the cursor", move, " ms", FRAME),
				figure("Conversation: opening it", open, " ms", PAUSE),
				figure("Conversation: a frame while it streams", follow, " ms", FRAME),
				figure("Conversation: expanding every call", expand, " ms", PAUSE),
				figure("Conversation: a page down, expanded", page, " ms", FRAME),
				figure("A streamed word that nobody watches", unwatched, " µs"),
			];
		} finally {
			shown.dispose();
			await Promise.all([owner.close(), reader.close()]);
			await box.close();
		}
	},
};

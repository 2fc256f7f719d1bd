// A process that owns one conversation, for tests that kill it. It prints each process group.
import { createWorker, type WorkerName } from "../internal.ts";

const cwd = process.cwd();
const worker = createWorker(process.argv[2] as WorkerName, { projectDir: cwd });
const ignore = () => {};
const conversation = await worker.open(
	{ cwd },
	{
		runId: "workflow_test_000000",
		taskId: "task-1",
		tools: [],
		admit: async () => ({ finish: ignore }),
		onText: ignore,
		onActivity: ignore,
		onStderr: ignore,
		onRecords: ignore,
		trackProcessGroup(pid) {
			console.log(pid);
			return ignore;
		},
	},
);
console.error(JSON.stringify(await conversation.send({ text: "Work." })));
await conversation.close();

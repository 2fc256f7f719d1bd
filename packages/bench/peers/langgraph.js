import assert from "node:assert/strict";
import { join } from "node:path";
import { Annotation, END, Send, START, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";

const State = Annotation.Root({
	count: Annotation({ reducer: (sum, added) => sum + added, default: () => 0 }),
});

async function timeRun(dir, size, builder) {
	const checkpointer = SqliteSaver.fromConnString(join(dir, "langgraph.sqlite"));
	const { db } = checkpointer;
	checkpointer.setup();
	// The driver's default in WAL mode is NORMAL, which can lose commits in a power cut.
	db.pragma("synchronous = FULL");
	const graph = builder.compile({ checkpointer });
	const config = {
		configurable: { thread_id: "bench" },
		durability: "sync",
		recursionLimit: size + 9,
	};

	const began = performance.now();
	const result = await graph.invoke({}, config);
	const ms = performance.now() - began;

	assert.equal(result.count, size);
	assert.equal((await graph.getState(config)).values.count, size);
	const synchronous = db.pragma("synchronous", { simple: true });
	db.close();
	return { ms, synchronous };
}

export function series(dir, { size }) {
	const builder = new StateGraph(State)
		.addNode("step", () => ({ count: 1 }))
		.addEdge(START, "step")
		.addConditionalEdges("step", ({ count }) => (count < size ? "step" : END));
	return timeRun(dir, size, builder);
}

export function fanOut(dir, { size }) {
	const builder = new StateGraph(State)
		.addNode("item", () => ({ count: 1 }))
		.addConditionalEdges(START, () =>
			Array.from({ length: size }, (_, index) => new Send("item", { index })),
		)
		.addEdge("item", END);
	return timeRun(dir, size, builder);
}

import type { Store } from "@piw/store-sqlite";
import type { Clock } from "../model/clock.ts";
import type { Ids } from "../model/ids.ts";
import type { Agent, AgentOptions } from "../model/plan.ts";
import type { AgentSettings, AgentWorker, ResolvedModel } from "../model/port.ts";
import type { TraceEvent } from "../model/run-view.ts";
import type { RunningAttempt } from "./attempt.ts";
import type { BudgetLedger } from "./budget.ts";
import type { Desk } from "./desk.ts";
import type { AgentRules } from "./documents.ts";
import type { RunWriter } from "./writer.ts";

/** A run's agents. The kernel opens and closes them, and knows nothing of how they talk. */
export interface RunAgents {
	resolve(settings: AgentSettings): Promise<ResolvedModel>;
	open(attempt: RunningAttempt, options: AgentOptions): Promise<Agent>;
	close(): Promise<void>;
}

export interface AgentOwner {
	readonly runId: string;
	readonly worker: AgentWorker | undefined;
	readonly ended: boolean;
	readonly rules: AgentRules;
	readonly budget: BudgetLedger;
	readonly writer: RunWriter;
	readonly desk: Desk;
}

/** What a run needs of its engine. */
export interface RunServices {
	store: Store;
	clock: Clock;
	ids: Ids;
	listeners: Set<(event: TraceEvent) => void>;
	/** Set when the engine closes. A run that starts after that is parked at once. */
	closing: boolean;
	createAgents(run: AgentOwner): RunAgents;
}

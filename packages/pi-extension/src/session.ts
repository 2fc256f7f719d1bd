import type { SessionShutdownEvent, SessionStartEvent } from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { type JsonObject, messageOf, type TraceEvent } from "@piw/engine";
import type { Caller, CommandResult, Invocation } from "@piw/host";
import { renderStatus, safeText } from "@piw/views";
import { BoardOverlay } from "./board-overlay.ts";
import { callerOf } from "./caller.ts";
import { runCommand } from "./command.ts";
import { Chat } from "./conversation/chat.ts";
import { askDecision, isOpenDecision } from "./decision-dialog.ts";
import { DueRuns } from "./due-runs.ts";
import { executeAndFollow, type SessionResult } from "./launch.ts";
import { LiveWidget } from "./live-widget.ts";
import { Notifications } from "./notifications.ts";
import { print } from "./output.ts";
import type { PiSession } from "./pi.ts";
import { type DrivenRun, Project } from "./project.ts";
import { reportEnding, reportEndingElsewhere } from "./run-endings.ts";
import { RunWatch } from "./run-watch.ts";
import { createSpendBook } from "./spend.ts";
import type { ToolName } from "./tool-definitions.ts";
import { TOOLS, type ToolCall, type ToolResult } from "./tools.ts";
import { describeUnfinished } from "./unfinished.ts";

/** Joins one session of Pi to its project's runs. Once closed, it touches nothing of Pi's. */
export class Session {
	readonly inPi: PiSession;
	readonly conversationId: string;
	readonly project: Project;
	readonly chat: Chat;
	readonly #closer = new AbortController();
	readonly closed: AbortSignal = this.#closer.signal;
	readonly #widget: LiveWidget | undefined;
	readonly notifications: Notifications;
	readonly #bookSpend: ReturnType<typeof createSpendBook>;
	readonly #watch: RunWatch;
	readonly dueRuns: DueRuns = new DueRuns(this);
	readonly board: BoardOverlay = new BoardOverlay(this);
	#changed = Promise.withResolvers<void>();
	/** Without a UI, a turn of ours before the first command or prompt would collide with it. */
	#mayStartTurn: boolean;
	/** Since the last command began. */
	#lastPrinted = "";

	constructor(inPi: PiSession) {
		const { pi, ctx, sdk } = inPi;
		const conversationId = ctx.sessionManager.getSessionId();
		const project = Project.at(ctx.cwd, sdk.getAgentDir());
		this.inPi = inPi;
		this.conversationId = conversationId;
		this.project = project;
		this.#mayStartTurn = ctx.hasUI;
		this.chat = new Chat(inPi, () => this.#wake());
		this.#widget = ctx.hasUI ? new LiveWidget(inPi) : undefined;
		this.notifications = new Notifications(inPi, project.host.engine, this.chat);
		this.#bookSpend = createSpendBook(inPi, project);
		this.#watch = new RunWatch({
			project,
			conversationId,
			widget: this.#widget,
			guard: (work) => this.guard(work),
			onRefresh: () => {
				this.#deliver();
				this.#bookSpend();
				if (ctx.hasUI) this.dueRuns.schedule();
			},
			onStoppedElsewhere: (run) => this.guard(() => reportEndingElsewhere(this, run)),
		});
		project.attach(this);
		pi.on("agent_settled", async () => {
			this.refresh();
			// Without a UI, Pi exits when its prompt has settled, which would cut a run short.
			if (!ctx.hasUI) await this.#until(() => this.chat.isTalking || this.#isQuiet());
		});
	}

	/** Catches up with what happened while the conversation was closed. */
	async greet(reason: SessionStartEvent["reason"]): Promise<void> {
		await this.#attempt(async () => {
			const { ctx } = this.inPi;
			const { runs } = this.project.host.engine;
			await this.#readKeys();
			this.refresh();
			if (this.closed.aborted || !ctx.hasUI) return;
			await this.dueRuns.resumeParked();
			if (this.closed.aborted) return;
			const unfinished = reason === "startup" && describeUnfinished(runs);
			if (unfinished) ctx.ui.notify(unfinished);
			const waiting = runs.list({ conversationId: this.conversationId, statuses: ["waiting"] });
			for (const { runId } of waiting) {
				if (this.closed.aborted || !isOpenDecision(runs.view(runId))) continue;
				this.printStatus(runId);
				await askDecision(this, runId);
			}
		});
	}

	async command(line: string): Promise<void> {
		const { mode } = this.inPi.ctx;
		this.#lastPrinted = "";
		const finished = this.#attempt(() => runCommand(this, line));
		// The terminal takes no other input until a command's handler has returned.
		if (mode !== "tui") await finished;
	}

	async complete(line: string): Promise<AutocompleteItem[] | null> {
		const items = await this.project.host.complete(line).catch(() => []);
		return items.length > 0 ? items : null;
	}

	async callTool(name: ToolName, input: unknown, call: ToolCall): Promise<ToolResult> {
		return TOOLS[name](this, input as JsonObject, call);
	}

	async execute(
		command: string | Invocation,
		by: Caller["by"],
		signal?: AbortSignal,
	): Promise<SessionResult> {
		const caller = callerOf(this, by, signal);
		this.#lastPrinted = "";
		await this.#readKeys();
		const result = await executeAndFollow(this, command, caller);
		this.#mayStartTurn ||= result.launched;
		this.refresh();
		return result;
	}

	/**
	 * Says nothing twice in a row: `stop` and the end of its run report the same status, and a store
	 * that stays broken fails on every tick.
	 */
	print(output: Parameters<typeof print>[1]): void {
		const printed = JSON.stringify(output);
		if (this.closed.aborted || printed === this.#lastPrinted) return;
		this.#lastPrinted = printed;
		print(this.inPi, output);
	}

	printResult({ text, error }: CommandResult): void {
		this.print({ text, ...(error && { isError: true }) });
	}

	printStatus(runId: string): void {
		const { mode, ui } = this.inPi.ctx;
		const options = {
			commandPrefix: "/workflow",
			theme: mode === "tui" ? ui.theme : undefined,
		} as const;
		this.print({ text: renderStatus(this.project.host.engine.runs.view(runId), options) });
	}

	refresh(): void {
		this.guard(() => this.#watch.refresh());
	}

	/** For work that nobody awaits. An error that escaped from it would end Pi. */
	guard(work: () => unknown): void {
		void this.#attempt(work);
	}

	/** Resolves once the conversation has no run going, and no turn of ours taken or waiting. */
	whenQuiet(): Promise<void> {
		return this.#until(() => this.#isQuiet());
	}

	onEvent({ type, runId, payload }: TraceEvent): void {
		this.#watch.refreshSoon();
		if (type === "notification_queued") this.#deliver();
		const isHeld = type === "run_paused" && payload.code === "turn_aborted";
		if (!isHeld || this.project.driven.get(runId)?.conversationId !== this.conversationId) return;
		if (this.inPi.ctx.hasUI) this.print({ text: `Paused. To go on: /workflow resume ${runId}` });
		else this.guard(() => this.project.host.engine.park(runId));
	}

	onStopped(run: DrivenRun, result: CommandResult): void {
		this.refresh();
		this.#wake();
		if (result.error) this.printResult(result);
		else this.guard(() => reportEnding(this, run, result));
	}

	async close(reason: SessionShutdownEvent["reason"]): Promise<void> {
		const delivered = this.#attempt(() => {
			this.#bookSpend({ now: true });
			this.#widget?.show([]);
			return this.notifications.deliver({ mayStartTurn: false });
		});
		this.#closer.abort();
		this.project.detach(this, reason === "reload");
		this.#watch.stop();
		this.dueRuns.stop();
		this.chat.close();
		this.#wake();
		await delivered;
		if (reason === "quit") await Project.closeUnused();
		else if (reason !== "reload") await this.project.releaseHeld(this.conversationId);
	}

	async #attempt(work: () => unknown): Promise<void> {
		if (this.closed.aborted) return;
		try {
			await work();
		} catch (error) {
			this.print({ text: safeText(messageOf(error)), isError: true });
		}
	}

	#deliver(): void {
		this.guard(() => this.notifications.deliver({ mayStartTurn: this.#mayStartTurn }));
	}

	/** Bad settings are left for the commands to report. */
	async #readKeys(): Promise<void> {
		const settings = await this.project.host.settings().catch(() => undefined);
		this.guard(() => this.#widget?.useKeys(settings ?? {}));
	}

	#isQuiet(): boolean {
		const isOurs = (run: DrivenRun): boolean => run.conversationId === this.conversationId;
		return this.chat.isQuiet && !this.project.driven.values().some(isOurs);
	}

	#wake(): void {
		this.#changed.resolve();
		this.#changed = Promise.withResolvers();
	}

	async #until(condition: () => boolean): Promise<void> {
		while (!this.closed.aborted && !condition()) await this.#changed.promise;
	}
}

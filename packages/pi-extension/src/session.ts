import type { SessionShutdownEvent, SessionStartEvent } from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import type { JsonObject, Notice, TraceEvent } from "@piw/engine/internal";
import type { CommandResult } from "@piw/host";
import { boardActions } from "@piw/host/internal";
import { createAlerts } from "@piw/views/internal";
import { runCommand } from "./command.ts";
import { Chat } from "./conversation/chat.ts";
import { Notifications } from "./conversation/notifications.ts";
import { BoardOverlay } from "./pi/board-overlay.ts";
import { LiveWidget } from "./pi/live-widget.ts";
import type { PiSession } from "./pi/modules.ts";
import { Output } from "./pi/output.ts";
import { askDecision, type DialogParts, isOpenDecision } from "./runs/decision-dialog.ts";
import { DueRuns } from "./runs/due-runs.ts";
import { callerOf, type Execute, executeAndFollow } from "./runs/launch.ts";
import { type DrivenRun, type OpenSession, Project } from "./runs/project.ts";
import { QuestionDialogs } from "./runs/question-dialog.ts";
import { type Audience, reportEnding, reportEndingElsewhere } from "./runs/run-endings.ts";
import { RunWatch } from "./runs/run-watch.ts";
import { createSpendBook } from "./runs/spend.ts";
import { describeUnfinished } from "./runs/unfinished.ts";
import type { ToolName } from "./tool-definitions.ts";
import { TOOLS, type ToolCall, type ToolResult } from "./tools.ts";

/** Joins one session of Pi to its project's runs. Once closed, it touches nothing of Pi's. */
export class Session implements OpenSession {
	readonly inPi: PiSession;
	readonly conversationId: string;
	readonly chat: Chat;
	readonly board: BoardOverlay;
	readonly output: Output;
	readonly #project: Project;
	readonly #closer = new AbortController();
	readonly #widget: LiveWidget | undefined;
	readonly #notifications: Notifications;
	readonly #bookSpend: ReturnType<typeof createSpendBook>;
	readonly #watch: RunWatch;
	readonly #dueRuns: DueRuns;
	readonly #audience: Audience;
	readonly #dialogParts: DialogParts;
	readonly #questions: QuestionDialogs;
	/** The runs that this process has driven while the session was open. */
	readonly #heardFrom = new Set<string>();
	#changed = Promise.withResolvers<void>();
	/** Without a UI, a turn of ours before the first command or prompt would collide with it. */
	#mayStartTurn: boolean;

	constructor(inPi: PiSession) {
		const { pi, ctx, sdk } = inPi;
		const { hasUI } = ctx;
		const conversationId = ctx.sessionManager.getSessionId();
		const project = Project.at(ctx.cwd, sdk.getAgentDir());
		const { engine, driven } = project;
		const output = new Output(inPi, engine.runs, this.#closer.signal);
		this.inPi = inPi;
		this.conversationId = conversationId;
		this.output = output;
		this.chat = new Chat(inPi, () => this.#wake());
		this.board = new BoardOverlay(
			inPi,
			engine.runs,
			boardActions(
				(invocation) => this.#execute(invocation, "person"),
				project.host.operations({ by: "person", conversationId }),
			),
		);
		this.#project = project;
		this.#mayStartTurn = hasUI;
		this.#widget = hasUI ? new LiveWidget(inPi) : undefined;
		this.#notifications = new Notifications(inPi, engine, this.chat);
		this.#bookSpend = createSpendBook(inPi, project);
		this.#dueRuns = new DueRuns({ project, conversationId, output, execute: this.#execute });
		this.#dialogParts = {
			ctx,
			runs: engine.runs,
			board: this.board,
			output,
			execute: this.#execute,
			refresh: this.#refresh,
		};
		this.#questions = new QuestionDialogs(this.#dialogParts);
		this.#audience = {
			engine,
			conversationId,
			hasUI,
			output,
			askDecision: this.#askDecision,
			resumeParked: () => this.#dueRuns.resumeParked(),
			refresh: this.#refresh,
		};
		const isOurs = (notice: Notice): boolean =>
			notice.conversationId === conversationId || this.#heardFrom.has(notice.runId);
		const write = (codes: string): unknown => process.stdout.write(codes);
		const alert = ctx.mode === "tui" ? createAlerts(engine.runs, write, isOurs) : undefined;
		this.#watch = new RunWatch({
			runs: engine.runs,
			driven,
			conversationId,
			widget: this.#widget,
			guard: (work) => output.guard(work),
			onRefresh: () => {
				this.#deliver();
				this.#bookSpend();
				alert?.();
				if (!hasUI) return;
				this.#dueRuns.schedule();
				const own = engine.runs.list({ conversationId, statuses: ["running", "blocked"] });
				const roots = own.flatMap(({ runId, relation }) => (relation === "nested" ? [] : runId));
				output.guard(() => this.#questions.offer([...roots, ...driven.keys()]));
			},
			onStoppedElsewhere: (run) => output.guard(() => reportEndingElsewhere(this.#audience, run)),
		});
		project.attach(this);
		// Nothing is watched while nothing runs, so a run may have gone on and ended elsewhere unseen.
		pi.on("input", () => output.guard(() => this.#notifications.deliver({ mayStartTurn: false })));
		pi.on("agent_settled", async () => {
			this.#refresh();
			// Without a UI, Pi exits when its prompt has settled, which would cut a run short.
			if (!hasUI) await this.#until(() => this.chat.isTalking || this.#isQuiet());
		});
	}

	/** Catches up with what happened while the conversation was closed. */
	async greet(reason: SessionStartEvent["reason"]): Promise<void> {
		const { output, conversationId } = this;
		await output.attempt(async () => {
			const { ctx } = this.inPi;
			const { runs } = this.#project.engine;
			await this.#readKeys();
			this.#refresh();
			void this.#project.host.notify();
			if (output.closed.aborted || !ctx.hasUI) return;
			output.guard(() => this.#hostControllers());
			await this.#dueRuns.resumeParked();
			if (output.closed.aborted) return;
			const unfinished = reason === "startup" && describeUnfinished(runs);
			if (unfinished) ctx.ui.notify(unfinished);
			for (const { runId } of runs.list({ conversationId, statuses: ["waiting"] })) {
				if (output.closed.aborted || !isOpenDecision(runs.view(runId))) continue;
				output.printStatus(runId);
				await this.#askDecision(runId);
			}
		});
	}

	async command(line: string): Promise<void> {
		const { output, board, conversationId } = this;
		const { ctx } = this.inPi;
		const { mode } = ctx;
		const parts = {
			ctx,
			runs: this.#project.engine.runs,
			conversationId,
			board,
			output,
			execute: this.#execute,
			askDecision: this.#askDecision,
			askAgain: (runId: string) => this.#questions.offer([runId], { again: true }),
			whenQuiet: () => this.#until(() => this.#isQuiet()),
		};
		output.allowRepeat();
		const finished = output.attempt(() => runCommand(parts, line));
		// The terminal takes no other input until a command's handler has returned.
		if (mode !== "tui") await finished;
	}

	/** `implied` are the words that the line lacks, as those that `/controller` stands for. */
	async complete(line: string, implied = ""): Promise<AutocompleteItem[] | null> {
		const items = await this.#project.host.complete(implied + line).catch(() => []);
		if (items.length === 0) return null;
		return items.map((item) => ({ ...item, value: item.value.slice(implied.length) }));
	}

	async callTool(name: ToolName, input: unknown, call: ToolCall): Promise<ToolResult> {
		const session = {
			project: this.#project,
			conversationId: this.conversationId,
			hasUI: this.inPi.ctx.hasUI,
			notifications: this.#notifications,
			execute: this.#execute,
		};
		return TOOLS[name](session, input as JsonObject, call);
	}

	onEvent({ type, runId, payload }: TraceEvent): void {
		const { engine, driven } = this.#project;
		this.#heardFrom.add(runId);
		this.#watch.refreshSoon();
		if (type === "notification_queued") this.#deliver();
		const isHeld = type === "run_paused" && payload.code === "turn_aborted";
		if (!isHeld || driven.get(runId)?.conversationId !== this.conversationId) return;
		const text = `Paused. To go on: /workflow resume ${runId}`;
		if (this.inPi.ctx.hasUI) this.output.print({ text });
		else this.output.guard(() => engine.park(runId));
	}

	onStopped(run: DrivenRun, result: CommandResult): void {
		this.#refresh();
		this.#wake();
		if (result.error) this.output.printResult(result);
		else this.output.guard(() => reportEnding(this.#audience, run, result));
	}

	async close(reason: SessionShutdownEvent["reason"]): Promise<void> {
		const delivered = this.output.attempt(() => {
			this.#bookSpend({ now: true });
			this.#widget?.show([]);
			return this.#notifications.deliver({ mayStartTurn: false });
		});
		this.#closer.abort();
		this.#project.detach(this, reason === "reload");
		this.#watch.stop();
		this.#dueRuns.stop();
		this.chat.close();
		this.#wake();
		await delivered;
		if (reason === "quit") await Project.closeUnused();
		else if (reason !== "reload") await this.#project.releaseHeld(this.conversationId);
	}

	readonly #execute: Execute = async (request, by, signal) => {
		const caller = callerOf(this.#project, this, by, signal);
		this.output.allowRepeat();
		await this.#readKeys();
		const result = await executeAndFollow(this.#project, this.conversationId, request, caller);
		this.#mayStartTurn ||= result.launched;
		this.output.guard(() => this.#hostControllers());
		this.#refresh();
		return result;
	};

	readonly #askDecision = (runId: string): Promise<void> => askDecision(this.#dialogParts, runId);

	readonly #refresh = (): void => this.output.guard(() => this.#watch.refresh());

	/** A Pi without a UI is about to exit. */
	async #hostControllers(): Promise<void> {
		if (!this.inPi.ctx.hasUI) return;
		await this.#project.host.hostControllers(callerOf(this.#project, this, "schedule"));
	}

	#deliver(): void {
		this.output.guard(() => this.#notifications.deliver({ mayStartTurn: this.#mayStartTurn }));
	}

	/** Bad settings are left for the commands to report. */
	async #readKeys(): Promise<void> {
		const settings = await this.#project.host.settings().catch(() => undefined);
		this.output.guard(() => this.#widget?.useKeys(settings ?? {}));
	}

	#isQuiet(): boolean {
		const isOurs = (run: DrivenRun): boolean => run.conversationId === this.conversationId;
		return this.chat.isQuiet && !this.#project.driven.values().some(isOurs);
	}

	#wake(): void {
		this.#changed.resolve();
		this.#changed = Promise.withResolvers();
	}

	async #until(condition: () => boolean): Promise<void> {
		while (!this.output.closed.aborted && !condition()) await this.#changed.promise;
	}
}

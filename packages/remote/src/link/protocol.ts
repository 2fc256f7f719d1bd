import type { RemoteCall, WorkspaceResult } from "@piw/engine/internal";
import type { Inbox, Layout, Piece } from "@piw/workspace/mirrors";

// One DBOS workflow is one task's stay on one runner. The owner enqueues it with an `Order`, and
// sends it numbered messages. The runner answers with numbered events. The owner deletes it when the
// task ends or the runner is lost, and DBOS then refuses whatever that runner still writes.

/** DBOS gives a workflow only to a runner of the same version. Raise it when this file changes. */
export const PROTOCOL = "piw-2";
export const APPLICATION = "piw";
export const WORKFLOW = "workspace";
/** How often each side looks for a message, in case the notification of one was lost. */
export const POLL_MS = 2_000;
const FRAME_CHARS = 2_000_000;

export const queueFor = (label: string | undefined): string => (label ? `piw:${label}` : "piw");
export const stayId = (owner: number, count: number): string => `${owner}.${count}`;
export const ownerOf = (stay: string): number => Number.parseInt(stay, 10);

/** What a runner says of itself, in the table `piw.runners`. */
export interface Card {
	name: string;
	slots: number;
	labels: string[];
	protocol: string;
	isUnconfined: boolean;
	isDraining: boolean;
}

export interface Order {
	/** For the runner's log. */
	title: string;
	layout: Layout;
	label?: string;
	/** The task's folder, from the checkout's root. */
	cwd: string;
	/** The path by which the model knows that root. */
	knownAs: string;
	setup?: string;
	hasShell: boolean;
	mayWrite: boolean;
	/** The owner's keys and store, for a runner that is on the owner's machine. */
	hidden: string[];
}

export type ToRunner =
	| { type: "supplies" }
	| { type: "call"; call: RemoteCall }
	| { type: "run"; command: string }
	| { type: "close" };

export type ToOwner =
	| { type: "claimed"; name: string; isUnconfined: boolean }
	| { type: "needs"; has?: string[] }
	| { type: "ready" }
	| { type: "done"; result?: WorkspaceResult; readHash?: string; exitCode?: number }
	| { type: "failed"; message: string };

/** A message is any number of frames, the last of which has its body. */
export interface Frame<Body> {
	pieces?: Piece[];
	/** Of a command, in base64. */
	output?: string;
	body?: Body;
}

interface Wire<Out, In> {
	write(number: number, frame: Frame<Out>): Promise<void>;
	read(number: number): Promise<Frame<In>>;
}

/** Messages of any size, in order, each way. */
export class Line<Out, In> {
	readonly #wire: Wire<Out, In>;
	#written = 0;
	#read = 0;

	constructor(wire: Wire<Out, In>) {
		this.#wire = wire;
	}

	async send(body: Out, files?: AsyncIterable<Piece>): Promise<void> {
		let pieces: Piece[] = [];
		let chars = 0;
		for await (const piece of files ?? []) {
			pieces.push(piece);
			chars += piece.path.length + (piece.base64?.length ?? 0);
			if (chars < FRAME_CHARS) continue;
			await this.#wire.write(this.#written++, { pieces });
			[pieces, chars] = [[], 0];
		}
		await this.#wire.write(this.#written++, { pieces, body });
	}

	sendOutput(output: Buffer): Promise<void> {
		return this.#wire.write(this.#written++, { output: output.toString("base64") });
	}

	async receive(inbox?: Inbox, onOutput?: (chunk: Buffer) => unknown): Promise<In> {
		for (;;) {
			const { pieces = [], output, body } = await this.#wire.read(this.#read++);
			for (const piece of pieces) inbox?.add(piece);
			if (output) await onOutput?.(Buffer.from(output, "base64"));
			if (body) return body;
		}
	}
}

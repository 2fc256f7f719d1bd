import * as v from "valibot";
import type { Placement } from "../place/upstream.ts";
import { count, flag, oneOf } from "../values/shapes.ts";
import type { TestFailure } from "./test-report.ts";

/** What a stage and a script's `shell()` may both say about a command. */
export const commandOptions = {
	progress: v.optional(oneOf(["fraction", "percent", "ndjson"])),
	tests: v.optional(flag),
	allowFailure: v.optional(flag),
	keepChanges: v.optional(flag),
	reuse: v.optional(flag),
	maxOutputChars: v.optional(v.pipe(count, v.maxValue(10_000_000, "must be at most 10,000,000."))),
};

export type CommandOptions = v.InferOutput<v.ObjectSchema<typeof commandOptions, undefined>>;

/** A command, with every choice about it made. This is a stored format. */
export interface CompiledCommand extends Placement, CommandOptions {
	command: string;
	/** Relative to the project. */
	cwd?: string;
	/** Where the workflow asks that it may also write. */
	writable?: string[];
	maxRuntimeMs: number;
}

export type CommandResult = {
	/** It exited with 0, and had all the changes that it was to start from. */
	ok: boolean;
	exitCode: number;
	/** Both streams, as plain text. Paths into a worktree are made relative. */
	output: string;
	/** The middle of the output was left out. */
	truncated?: true;
	/** It did not run. */
	dryRun?: true;
	/** With `tests`: what the output says of them. */
	passed?: number;
	failures?: TestFailure[];
	/** In a worktree: the files that the tasks before it changed, from its folder. */
	changedFiles?: string[];
	/** The keys of those tasks whose changes it lacked, since they conflict with others or are gone. */
	leftOut?: string[];
	/** The changed files that call for other packages than its node_modules had. */
	outdatedDependencies?: string[];
};

import { AsyncLocalStorage } from "node:async_hooks";
import { stripVTControlCharacters } from "node:util";
import type { GuardQuestion } from "@piw/engine/internal";
import type { PiSdk, Sdk } from "../pi/sdk.ts";

// A guard's dialogs, as questions that a run puts to a person.

/** Undefined means that nobody can be asked. */
export type Confirm = (question: GuardQuestion) => Promise<string | undefined>;

type Dialog = Pick<GuardQuestion, "text" | "choices" | "onlyChoices">;

/** Takes the dialogs about the call under way. One that has no words cannot be asked. */
const current = new AsyncLocalStorage<(dialog?: Dialog) => Promise<string | undefined>>();

const plain = (...parts: unknown[]): string =>
	stripVTControlCharacters(parts.filter((part) => typeof part === "string" && part).join("\n"));

async function choose(text: string, options: string[]): Promise<string | undefined> {
	const choices = options.map((option) => plain(option));
	const answer = await current.getStore()?.({ text, choices, onlyChoices: true });
	return answer === undefined ? undefined : options[choices.indexOf(answer)];
}

/** Some guards let everything pass when there is no UI, so they always have this one. */
export function askingUi(sdk: PiSdk, silent: Sdk.ExtensionUIContext): Sdk.ExtensionUIContext {
	try {
		silent.theme.fg("text", "");
	} catch {
		// Outside Pi nothing has chosen a theme, and a guard that has a UI colours its words.
		sdk.initTheme();
	}
	return {
		...silent,
		confirm: async (title, message) =>
			(await choose(plain(title, message), ["no", "yes"])) === "yes",
		select: (title, options) => choose(plain(title), options),
		input: async (title) => current.getStore()?.({ text: plain(title) }),
		editor: async (title, text) => current.getStore()?.({ text: plain(title, text) }),
		custom: (async () => current.getStore()?.()) as Sdk.ExtensionUIContext["custom"],
	};
}

/**
 * Runs a guard's code, and puts its dialogs to a person. `unanswered` is the first question that
 * got no answer, or whose answer the guard did not wait for.
 */
export async function withDialogs<T>(
	confirm: Confirm,
	about: Pick<GuardQuestion, "call" | "position" | "isMidCall">,
	work: () => Promise<T>,
): Promise<{ result: T; unanswered?: string }> {
	const open = new Set<string>();
	let unanswered: string | undefined;
	let count = 0;
	let last: Promise<string | undefined> | undefined;
	function put(dialog?: Dialog): Promise<string | undefined> {
		const text = dialog?.text ?? "It draws its own dialog, which only the chat can show.";
		const position = `${about.position}.${count++}`;
		open.add(text);
		last = Promise.resolve(last).then(async () => {
			const answer =
				dialog && (await confirm({ ...dialog, ...about, position }).catch(() => undefined));
			if (typeof answer !== "string") unanswered ??= text;
			open.delete(text);
			return answer ?? undefined;
		});
		return last;
	}
	const result = await current.run(put, work);
	unanswered ??= open.values().next().value;
	// The task has no slot until its question is over.
	await last;
	return { result, unanswered };
}

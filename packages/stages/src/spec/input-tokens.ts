import { isJsonObject, type JsonValue, WorkflowError } from "@piw/engine/internal";

const TOKEN = /\$\{input\.([\w-]+)\}/g;

/** The keys of the workflow's input that a command names. */
export function inputKeysIn(command: string): string[] {
	return Array.from(command.matchAll(TOKEN), ([, key = ""]) => key);
}

/** The keys that stand between single quotes on one line, where the shell would not read them. */
export function quotedInputKeys(command: string): string[] {
	const parts = command.match(/\\.|"(?:\\.|[^"\\])*"|'[^'\n]*'/gs) ?? [];
	return parts.flatMap((part) => (part.startsWith("'") ? inputKeysIn(part) : []));
}

/**
 * A command that is nothing but one `${input.KEY}` is that value. Anywhere else the token becomes a
 * variable, so that no value is ever parsed as a command.
 */
export function commandWithInput(
	stageId: string,
	command: string,
	input: JsonValue | undefined,
): string {
	const keys = [...new Set(inputKeysIn(command))];
	const values = keys.map((key) => {
		const value = isJsonObject(input) && Object.hasOwn(input, key) ? input[key] : undefined;
		if (value !== undefined && value !== null && value !== "")
			return typeof value === "string" ? value : JSON.stringify(value);
		throw new WorkflowError("invalid_input", `The command of stage ${stageId} needs input.${key}.`);
	});
	if (command.trim() === `\${input.${keys[0]}}`) return values[0] as string;
	const settings = values.map((value, at) => `piw_input_${at}='${value.replaceAll("'", "'\\''")}'`);
	const rest = command.replace(TOKEN, (_, key) => `\${piw_input_${keys.indexOf(key)}}`);
	return [...settings, rest].join("; ");
}

import { checkCommands, prepareCommand, type TaskHost } from "@piw/tasks/internal";
import type { ShellStage } from "../compile/compiled.ts";
import { commandWithInput } from "../spec/input-tokens.ts";
import type { StageRun, Step } from "./stage-run.ts";

export async function prepareShellStep(
	run: TaskHost & Pick<StageRun, "input">,
	{ id, shell }: ShellStage,
): Promise<Step> {
	await checkCommands(run, shell.writable);
	return prepareCommand(run, { ...shell, command: commandWithInput(id, shell.command, run.input) });
}

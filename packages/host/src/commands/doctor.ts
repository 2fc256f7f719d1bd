import { plainTheme, safeLine } from "@piw/views";
import { count } from "../syntax/count.ts";
import { type Command, EXIT } from "./command.ts";

const TONES = { ok: "success", warning: "warning", problem: "error" } as const;

export const doctor: Command = {
	name: "doctor",
	summary: "Check the set-up, and say how to fix it",
	async run({ project, caller }) {
		const { theme = plainTheme, pi } = caller;
		const checks = await (await import("../housekeeping/diagnose.ts")).diagnose(project, pi);
		const lines = checks.flatMap((check) => {
			const status = theme.fg(TONES[check.status], check.status.padEnd(9));
			const line = status + check.name.padEnd(12) + safeLine(check.detail, 1000);
			return check.status === "ok"
				? line
				: [line, `${" ".repeat(21)}Fix: ${safeLine(check.fix, 1000)}`];
		});
		const { problem = [], warning = [] } = Object.groupBy(checks, ({ status }) => status);
		const total = `${count(problem.length, "problem")}, ${count(warning.length, "warning")}.`;
		return {
			data: { ok: problem.length === 0, checks },
			text: [...lines, "", total].join("\n"),
			exitCode: problem.length === 0 ? EXIT.ok : EXIT.failed,
		};
	},
};

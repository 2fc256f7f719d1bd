import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { piwCommand, startPostgres, useSandbox, waitFor } from "../src/index.ts";
import { example } from "./examples.fixture.ts";

/** A new server, and a machine for its runners: another home, with no model. */
export async function useFleet(test) {
	const postgres = await startPostgres();
	test.onTestFinished(postgres.close);
	const url = postgres.urlOf("fleet");
	const withUrl = (text) => text.replace(/postgres:[^\s"]+/, url);
	const machine = await useSandbox({}, test);
	// The one place where a command may leave word for the test.
	const mailbox = join(machine.root, "mailbox");
	mkdirSync(mailbox);
	await machine.write({
		[join(machine.agentDir, "piw.json")]: { writable: [mailbox] },
		[join(machine.agentDir, "models.json")]: {},
		[join(machine.home, ".gitconfig")]: "[core]\nautocrlf = true\n",
	});
	const read = (name) =>
		existsSync(join(mailbox, name)) && readFileSync(join(mailbox, name), "utf8");
	return {
		postgres,
		url,
		machine,
		mailbox,
		env: { PIW_RUNNERS_URL: url },
		settings: JSON.parse(withUrl(example("runners-settings"))),
		/** Its commands find its name in `$RUNNER`. `launcher` comes before the command. */
		async start(name, flags = [], launcher = []) {
			const [, ...words] = withUrl(example("runners-start")).trim().split(" ");
			const command = piwCommand([...words, "--name", name, ...flags]);
			const runner = machine.start([...launcher, ...command], { env: { RUNNER: name, COPY: url } });
			await runner.waitForOutput("is ready");
			return { ...runner, name };
		},
		/** A command that says it has begun, and waits for `release`. */
		hold: (name) =>
			`echo $$ >> '${mailbox}/${name}'; until [ -e '${mailbox}/${name}.go' ]; do sleep 0.1; done`,
		/** The process ids of the commands that have begun to hold, once there are `count`. */
		holders: (name, count = 1) =>
			waitFor(
				() => {
					const pids = (read(name) || "").split("\n").slice(0, -1).map(Number);
					return pids.length >= count && pids;
				},
				() => `a command that holds ${name}`,
			),
		release: (name) => writeFileSync(join(mailbox, `${name}.go`), ""),
		query: (sql) => postgres.query("fleet", sql),
		/** The rows of every table of DBOS that holds a workflow's data. */
		rowsLeft() {
			const tables = ["workflow_status", "workflow_input", "workflow_output", "operation_outputs"];
			const all = [...tables, "notifications", "workflow_events", "workflow_events_history"];
			return this.query(
				all
					.map((name) => `SELECT '${name}', left(t::text, 200) FROM piw.${name} t`)
					.join(" UNION ALL "),
			);
		},
	};
}

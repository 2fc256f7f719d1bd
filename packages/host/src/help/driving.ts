/** The commands that start a run, go on with one, or stop one. */
export const DRIVING: Record<string, string> = {
	run: `
It stays until the run stops, and exits by the run's status. Progress goes to
stderr. A result that has a digest or a summary is printed in short. To see all
of it: inspect --results.

Ctrl-C, SIGTERM or a closed terminal aborts the running tasks, and leaves the
run to be resumed. A second Ctrl-C exits at once. Neither loses finished work.

--input-json is a script's args or a graph's input. A task is added to it under
the key "task". In a stage workflow, it overrides the spec's input.

--model and --thinking override whatever the workflow says. --worker is fixed
for the whole run. --yes gives each checkpoint of a spec or a script its first
choice.

--limit cuts each fan-out: a foreach stage, a script's pipeline(), or those
functions of a parallel() that have the same text. In a script, the list of
results is shorter too. Loops, Promise.all and a controller's own agents are not
cut. A pilot that left anything out cannot pass --fail-on, and apply refuses it
without --force.

--dry-run needs no task, and prints the size of each prompt. In a script, each
answer is made up from its schema. The script's commands do not run: each is ok,
with no output. A graph that the script calls gives null.

Under a budget, a request's output limit may be lowered to fit what is left. It
stays above 8,000 tokens and four times the stage's longest reply, unless
nothing else is in flight. A reply that this cuts off is paid for, and asked for
again with full room. A task starts beside others only if what is left covers
twice the mean cost of its stage's tasks, for it and for those under way.

--detach prints the status and exits. The run's process logs to
.pi/workflows/<run>/supervise.log. It cannot ask for approval, so a stage that
needs one blocks until you resume the run yourself.

--fail-on reads the severity of each of the result's findings. An unknown
severity counts. A result with no findings list, or with "complete": false,
exits 1.

--json gives the run's view: see help status. A dry run adds dryRunReport. A
pilot adds limit, and pilot: {cuts: [{name, ran, total}], whole?: {costUsd,
tokens, durationMs}}.`,

	resume: `
It takes a run that is paused, blocked, interrupted or failed. Failed tasks are
tried again. A script or a stage workflow goes on from the copy that is stored
with the run.

A graph goes on with the step that was cut short or failed. It is refused if its
file has changed, or one that it includes or imports by path. Installed
packages, computed import paths and bundled workflows are not compared.

Each agent keeps its conversation, its edits, its record of required reads and
the items that it had published. Its next request is the one that an undisturbed
run would have sent, so the provider's cache can still serve it. Its system
prompt stays as it was, even if AGENTS.md has changed. A read-only agent gets a
clean worktree, and must build again what it had built.

A tool call that has no stored result runs again only if it is safe: read, grep,
find, ls, piw's own tools, or one with Pi's readOnlyHint.

A task starts afresh when:
- its inputs have changed, or its model has without --model
- you retry it
- its answer was still refused after the repairs
- it was ended as a runaway
- its worktree was damaged, or all the files that it wrote there are gone
- the provider refused its first request, or refuses its stored conversation
  again
- it was stored in format 1, which has no turns

The worktree changes of its earlier tries then move to a ref whose name has
"-earlier-". A loop's step only goes back to where it began. Edits in the
project itself are never undone.

--model and --thinking apply to nested runs too, and hold for later resumes. A
budget is the run's new total.

--preview --json gives {tasks: [{key, action, why}], forecast}. The action is
reuse, run, or unknown where it depends on work still to be done.`,

	rerun: `
It starts a new run with the old one's input, cap and flags, but for --limit,
--yes and --no-questions. Its spending is counted from zero. With a new task or
input, only the tasks that see the difference run again.

A script's call is reused if its prompt, options, model and the work that it
builds on are the same, and the files that it read are unchanged. Its phase,
gate and hint play no part. A checkpoint asks again unless every agent before it
is reused. --from and --keep take a phase's title.

A call whose label alone has changed is reused too, if it has the same phase and
no hint. --from with a label redoes that call from the start of its
conversation.

A script or stage run that is still running is refused: pause it first. An
interrupted run that you rerun stops resuming by itself. An agent that was cut
short goes on if it had only read files, and they are the same. Any other starts
afresh, so prefer resume when you have changed nothing.

A stage workflow reuses its unchanged tasks, also when a script calls it. A
graph starts from its first node, or keeps the steps before --from. After
--from, no later rerun takes the older results.

A result that you steered is reused. Messages and skips are not passed on, so a
task that must run again does so without them.

--preview plays a script as far as the first calls that would run. With --json,
it gives the same document as resume --preview.`,

	wait: `
The run may belong to any process. It exits by the run's status, or with 3 when
the time is up.`,

	pause: `
Each agent gets the reply that it is waiting for, and finishes that reply's tool
calls. So nothing is sent twice. Other running tasks finish, and no more start.`,

	stop: `
It does not wait for replies. The run goes on only when someone resumes it: no
supervisor takes it.`,

	supervise: `
It resumes runs that were left with Ctrl-C or whose process died. It applies a
decision's default answer when that is due. It watches the runs that other
processes have, and exits when none is left.

It never takes a run that was stopped, paused or failed. Nor does it take one
whose process has died twice in a row in one step of workflow code.

With --all, it stays for as long as the project has a schedule or a controller's
resource. --no-project leaves those out. If several processes host them, one is
the owner and the others stand by. Whichever takes over resumes the runs that
were cut short.

The unit from --print-service says in its first lines how to install it. It
holds your PATH and the paths of Node.js and piw, so print it again when those
change. It holds no API key.

After --max-runtime-ms it exits 3. --all --json gives {runs}.`,

	schedule: `
--cron takes five fields, minute first, or a name such as @daily. --every takes
90s, 15m, 1h30m or 1d, and counts elapsed time from when you add the schedule.
The default time zone is this machine's when you add it.

When the clocks skip a fixed time, such as 02:30, it runs when the gap ends.
When they repeat it, it runs the first time. An expression with * or a step in
its minute or hour also runs in a repeated hour.

A run that waits for you does not hold up the next, and cannot go on while that
one runs. If a run cannot start, list says why. It starts once you have put that
right.

A day's budget covers the runs that start on that day, in the schedule's time
zone. One that has not ended keeps the rest of its cap, unless it was stopped or
has reached it. A new run's cap is lowered to what is left. A tick is skipped if
that is less than the last run cost. Runs that are capped in tokens, or cost no
dollars, get 25 million tokens a day by default. For a model with no price, give
any caps in tokens.

When add replaces a schedule, its budgets, time zone and agent flags stay unless
you give new ones. But --yes, --writable and --unconfined must be given again.

Runs belong to no conversation. They use Pi's default model, unless the workflow
or --model names one. A Pi that was open before the project had a schedule
begins to host at its next /workflow command.

list --json gives {schedules: [{name, workflow, cron?, every?, timeZone,
nextAt?, currentRun?, lastRun?, skipped?, error?, budget, dailyBudget}], host}.
The host is {pid}, or null when nothing is hosting.`,

	controller: `
list --json gives {resources, controllers, host}. get --json gives one resource,
with its error?, runs, effects and events.`,
};

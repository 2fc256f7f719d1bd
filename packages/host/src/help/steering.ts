/** The commands that talk to a run's tasks. */
export const STEERING: Record<string, string> = {
	steer: `
The message is on disk before the command returns, and may have 20,000
characters. It is delivered once, even across a crash. An agent that is writing
its answer gets it afterwards, and answers again. A request that is already
waiting for the provider goes first.

A message to a stage, a phase or a graph's node goes to each of its unfinished
tasks, and to those that it gets later. A task that starts afresh gets all its
messages again. A nested run's task can be named through the outer run.

What steer and retry do depends on the run:
- Paused, stopped or interrupted: it takes effect on a resume.
- Failed, and the task did not complete: the run resumes, and retries its other
  failed tasks too.
- Running, and the task has ended: an item of a fan-out that is still going is
  sent back to work. For any other task, pause the run first.
- Ended, and the task completed: a follow-up starts.

A follow-up is a rerun in which the task goes on in its conversation, on top of
its changes. What used its result is done again. So is a later task whose files
have changed, and any task whose definition you have edited. It keeps the run's
messages and skips. If the run already has a follow-up, the newest one is used.

A graph's earlier steps can be sent back only once the run has ended or waits at
a checkpoint. Every later step is then taken again, and the files keep the edits
of all steps. A run that was waiting is cancelled.`,

	skip: `
A resume does not bring the task back, but retry does. A checkpoint cannot be
skipped. A model can skip only an agent's task.

What follows depends on the task:
- An item of a fan-out: later stages run, and see it as a source with the status
  skipped.
- A stage: those that need it are skipped too, unless they are partial.
- A script's agent() call: it gives null.
- A controller's task: the call throws, as for a failed task.
- A graph's step: a plain edge is followed. A switch on the step's output ends
  the run.

The run then reads failed, with its result. Only a graph that switches on
$result.outcome, with a case for skipped, completes.`,

	retry: `
The task gets a new conversation, without the worktree changes of its earlier
tries. For a run or a task that has ended, see help steer.`,

	answer: `
Answer a question with one of its choices, that choice's number, or your own
words. An answer may have 20,000 characters. --task is needed only when several
questions are open.

The first answer counts. It resumes a run that is blocked or has lost its
process, and no request is paid for again.

At a graph's checkpoint, text that is not JSON arrives as {answer}.

A guard's question shows the whole tool call, and your answer covers that one
call. A dialog that a guard draws itself cannot be passed on, so its call is
refused. A model may answer an agent's question, and the agent is told so.`,
};

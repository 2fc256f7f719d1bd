/** "PIW1", which marks a SQLite file as a piw store. */
export const APPLICATION_ID = 0x50495731;

// Entry N takes a store from `user_version` N to N + 1. A released entry is never edited.
//
// A commit is slower for every page it writes. So the tables that a transition writes are keyed by
// integers, have no secondary index and grow at their end. A column of type ANY holds either
// text or, for a large value, the hash of a blob.
//
// runs                      identity, status, claim, counts and usage
// tasks, earlier_attempts   each task with its latest attempt, and the attempts before that
// events                    the trace
// workflow_updates          every update; current_updates has each key's latest, and its estimator
// turns                     each agent's conversation, only ever appended to
// artifacts                 logs and answers, as appended chunks
// documents                 a run's input, outline, result, bundle snapshot and fetched sources
// journal, timers           a plan's notes and durable timers
// outbox                    messages for a conversation, until and after they are delivered
// notices                   the events for which the user's `notify` is still owed a call
// steering, questions       what people have told a run's tasks, and what those ask of them
// control_requests          another process's wish for a pause, a stop or a cancellation
// process_groups            the commands that a new owner must kill
// resources, resource_*     controllers' resources, with their runs, effects, events and hosts
// blobs, blob_users         text over 8,192 characters, stored once under its SHA-256
export const MIGRATIONS: readonly string[] = [
	`
CREATE TABLE runs (
	id INTEGER PRIMARY KEY AUTOINCREMENT, run_id TEXT NOT NULL UNIQUE,
	workflow TEXT NOT NULL, kind TEXT NOT NULL, title TEXT, conversation_id TEXT,
	parent_run_id TEXT, relation TEXT, nested_key TEXT, dry_run INTEGER NOT NULL,
	created_at INTEGER NOT NULL, continued_by TEXT,
	revision INTEGER NOT NULL DEFAULT 0, fence INTEGER NOT NULL DEFAULT 1,
	owner TEXT, lease_until INTEGER NOT NULL DEFAULT 0,
	status TEXT NOT NULL DEFAULT '', reason TEXT,
	updated_at INTEGER NOT NULL DEFAULT 0, last_seq INTEGER NOT NULL DEFAULT 0,
	total_tasks INTEGER NOT NULL DEFAULT 0, completed_tasks INTEGER NOT NULL DEFAULT 0,
	failed_tasks INTEGER NOT NULL DEFAULT 0, running_tasks INTEGER NOT NULL DEFAULT 0,
	tokens REAL NOT NULL DEFAULT 0, cost_usd REAL NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX runs_by_workflow ON runs (workflow);
CREATE UNIQUE INDEX runs_by_parent
	ON runs (parent_run_id, nested_key) WHERE parent_run_id IS NOT NULL;

CREATE TABLE tasks (
	run INTEGER NOT NULL, number INTEGER NOT NULL,
	key TEXT NOT NULL, group_id TEXT NOT NULL, model TEXT, structural INTEGER NOT NULL,
	status TEXT NOT NULL, detail TEXT, input_hash TEXT, reused INTEGER NOT NULL,
	attempts INTEGER NOT NULL, attempt_id TEXT, started_at INTEGER, finished_at INTEGER,
	tokens REAL NOT NULL, cost_usd REAL NOT NULL, activity TEXT, activity_at INTEGER,
	error TEXT, options ANY, data ANY, output ANY,
	PRIMARY KEY (run, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE earlier_attempts (
	run INTEGER NOT NULL, task INTEGER NOT NULL, number INTEGER NOT NULL,
	attempt_id TEXT NOT NULL, model TEXT, started_at INTEGER NOT NULL, finished_at INTEGER,
	outcome TEXT, tokens REAL NOT NULL, cost_usd REAL NOT NULL,
	PRIMARY KEY (run, task, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE events (
	run INTEGER NOT NULL, seq INTEGER NOT NULL, at INTEGER NOT NULL, type TEXT NOT NULL,
	task INTEGER, attempt_id TEXT, payload TEXT,
	PRIMARY KEY (run, seq)
) STRICT, WITHOUT ROWID;

CREATE TABLE workflow_updates (
	run INTEGER NOT NULL, seq INTEGER NOT NULL, previous_seq INTEGER, at INTEGER NOT NULL,
	update_id TEXT NOT NULL, node_id TEXT NOT NULL, attempt_id TEXT NOT NULL, idempotency_key TEXT,
	type TEXT NOT NULL, key TEXT NOT NULL, data ANY NOT NULL,
	PRIMARY KEY (run, seq)
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX updates_by_idempotency_key
	ON workflow_updates (run, attempt_id, idempotency_key) WHERE idempotency_key IS NOT NULL;

CREATE TABLE current_updates (
	run INTEGER NOT NULL, type TEXT NOT NULL, key TEXT NOT NULL, seq INTEGER NOT NULL, summary TEXT,
	PRIMARY KEY (run, type, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE artifacts (
	id INTEGER PRIMARY KEY, run INTEGER NOT NULL, task INTEGER NOT NULL, chunk ANY NOT NULL
) STRICT;
CREATE INDEX artifacts_by_task ON artifacts (run, task);

CREATE TABLE journal (
	run INTEGER NOT NULL, revision INTEGER NOT NULL, position INTEGER NOT NULL, entry ANY NOT NULL,
	PRIMARY KEY (run, revision, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE documents (
	run INTEGER NOT NULL, name TEXT NOT NULL, text ANY NOT NULL, PRIMARY KEY (run, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE timers (
	run INTEGER NOT NULL, key TEXT NOT NULL, at REAL NOT NULL, PRIMARY KEY (run, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE outbox (
	id INTEGER PRIMARY KEY, run INTEGER NOT NULL, key TEXT NOT NULL, conversation_id TEXT,
	kind TEXT NOT NULL, message ANY NOT NULL, created_at INTEGER NOT NULL, delivered_at INTEGER,
	UNIQUE (run, key)
) STRICT;
CREATE INDEX outbox_pending ON outbox (conversation_id) WHERE delivered_at IS NULL;

CREATE TABLE control_requests (
	id INTEGER PRIMARY KEY AUTOINCREMENT, run INTEGER NOT NULL, action TEXT NOT NULL
) STRICT;

CREATE TABLE process_groups (
	run INTEGER NOT NULL, pid INTEGER NOT NULL, leader TEXT NOT NULL, PRIMARY KEY (run, pid)
) STRICT, WITHOUT ROWID;

CREATE TABLE blobs (hash BLOB PRIMARY KEY, text TEXT NOT NULL) STRICT;
CREATE TABLE blob_users (
	hash BLOB NOT NULL, run INTEGER NOT NULL, PRIMARY KEY (hash, run)
) STRICT, WITHOUT ROWID;
`,
	`
CREATE TABLE turns (
	id INTEGER PRIMARY KEY, run INTEGER NOT NULL, task INTEGER NOT NULL, attempt INTEGER NOT NULL,
	conversation TEXT NOT NULL, at INTEGER NOT NULL, turn ANY NOT NULL, data ANY
) STRICT;
CREATE INDEX turns_by_task ON turns (run, task);

CREATE TABLE notices (
	run INTEGER NOT NULL, seq INTEGER NOT NULL, tries INTEGER NOT NULL,
	owner TEXT NOT NULL, lease_until INTEGER NOT NULL, PRIMARY KEY (run, seq)
) STRICT, WITHOUT ROWID;
CREATE TABLE steering (
	id INTEGER PRIMARY KEY AUTOINCREMENT, run INTEGER NOT NULL, request TEXT NOT NULL, is_taken INTEGER
) STRICT;
CREATE INDEX steering_by_run ON steering (run);

CREATE TABLE questions (
	run INTEGER NOT NULL, id TEXT NOT NULL, task INTEGER NOT NULL, question TEXT NOT NULL, answer TEXT,
	UNIQUE (run, id)
) STRICT;

ALTER TABLE tasks ADD COLUMN thread TEXT;
ALTER TABLE tasks ADD COLUMN in_flight TEXT;
ALTER TABLE tasks ADD COLUMN runner TEXT;
ALTER TABLE tasks ADD COLUMN heard_at INTEGER;
ALTER TABLE tasks ADD COLUMN waited_ms INTEGER;
ALTER TABLE tasks ADD COLUMN has_estimates INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN has_estimates INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN item_limit INTEGER;

CREATE TABLE resources (
	uid TEXT PRIMARY KEY, scope TEXT NOT NULL, controller TEXT NOT NULL, key TEXT NOT NULL,
	version INTEGER NOT NULL, generation INTEGER NOT NULL, deleted_at INTEGER,
	due_at INTEGER, is_woken INTEGER NOT NULL, reconciler TEXT, failures INTEGER NOT NULL, error TEXT,
	terms TEXT NOT NULL, finalizers TEXT NOT NULL, spec TEXT NOT NULL, status TEXT NOT NULL,
	UNIQUE (scope, controller, key)
) STRICT;
CREATE INDEX resources_by_due_time ON resources (scope, due_at);

CREATE TABLE resource_runs (
	uid TEXT NOT NULL, key TEXT NOT NULL, fingerprint TEXT NOT NULL, run_id TEXT NOT NULL UNIQUE,
	created_at INTEGER NOT NULL, cap_usd REAL, cap_tokens REAL,
	seen TEXT NOT NULL, refusal TEXT, pruned TEXT, tokens REAL NOT NULL, cost_usd REAL NOT NULL,
	PRIMARY KEY (uid, key)
) STRICT;
CREATE INDEX resource_runs_by_time ON resource_runs (uid, created_at);
CREATE INDEX open_resource_runs ON resource_runs (uid) WHERE seen NOT IN ('completed', 'cancelled');

CREATE TABLE resource_effects (
	uid TEXT NOT NULL, key TEXT NOT NULL, kind TEXT NOT NULL, fingerprint TEXT NOT NULL,
	state TEXT NOT NULL, external_ref TEXT, error TEXT,
	PRIMARY KEY (uid, key)
) STRICT;

CREATE TABLE resource_events (
	uid TEXT NOT NULL, at INTEGER NOT NULL, type TEXT NOT NULL, message TEXT NOT NULL
) STRICT;
CREATE INDEX resource_events_by_resource ON resource_events (uid);

CREATE TABLE resource_hosts (
	id INTEGER PRIMARY KEY AUTOINCREMENT, scope TEXT NOT NULL, process TEXT NOT NULL,
	lease_until INTEGER
) STRICT;
`,
];

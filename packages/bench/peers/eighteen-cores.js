// @tintinweb/pi-subagents runs two agents fewer at once than there are cores, and 16 at most.
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";

const [core] = os.cpus();
os.cpus = () => Array(18).fill(core);
os.availableParallelism = () => 18;
syncBuiltinESMExports();

// Usage: node run.js <source file> [arguments]. The file sees the arguments as if Node had run it.
import { load } from "./load.js";

process.argv.splice(1, 1);
await load(process.argv[1]);

// Prints, as JSON, what Buffer's own command line knows of the calls that Copydesk makes:
//   npm pack @bufferapp/cli@1.2.0 && tar xzf bufferapp-cli-1.2.0.tgz
//   node tests/publishers/buffer_schema.mjs package > buffer.json
// The tests check every request against that file if TEST_BUFFER_SCHEMA names it.
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const built = resolve(process.argv[2], "built");
const calls = {};
for (const file of readdirSync(built)) {
  const name = file.match(/^(account|channels|createPost|post|posts)-\w+\.mjs$/)?.[1];
  if (name) calls[name] = { ...calls[name], ...(await import(pathToFileURL(resolve(built, file)))) };
}
console.log(JSON.stringify(calls));

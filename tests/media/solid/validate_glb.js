// Print the Khronos validator's report on each file that is named, as one JSON array.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";

const files = process.argv.slice(2).map((path) => new Uint8Array(readFileSync(path)));
const reports = await Promise.all(files.map((file) => validator.validateBytes(file)));
console.log(JSON.stringify(reports));

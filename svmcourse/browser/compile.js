// Usage: node compile.js JOB FILE. Gives the file to that function of compile.py, in Pyodide, and
// writes here the files that it returns.
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [job, file] = process.argv.slice(2);
const pyodide = await loadPyodide();
pyodide.FS.writeFile("/given.zip", readFileSync(file));
pyodide.runPython(readFileSync("compile.py", "utf8"));
for (const name of pyodide.globals.get(job)("/given.zip")) writeFileSync(name, pyodide.FS.readFile(`/${name}`));

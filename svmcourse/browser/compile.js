// Usage: node compile.js FUNCTION FILE. Calls that function of compile.py in Pyodide, with the file
// as its argument, and copies the files that it names to the current folder.
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [functionName, file] = process.argv.slice(2);
const pyodide = await loadPyodide();
pyodide.FS.writeFile("/input.zip", readFileSync(file));
pyodide.runPython(readFileSync("compile.py", "utf8"));
for (const name of pyodide.globals.get(functionName)("/input.zip")) writeFileSync(name, pyodide.FS.readFile(`/${name}`));

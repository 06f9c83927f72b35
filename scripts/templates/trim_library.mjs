// Writes Pyodide's library without its comments and docstrings, which are a third of what it
// compresses to: `node trim_library.mjs PYODIDE_FOLDER OUT.zip`. Only its own Python can parse it.

import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, out] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`));
const pyodide = await loadPyodide();
pyodide.runPython(`
import ast, sys, zipfile

def trimmed(source):
    tree = ast.parse(source)
    for node in ast.walk(tree):
        kinds = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef
        if isinstance(node, kinds) and ast.get_docstring(node):
            node.body[0].value.value = ""
    return ast.unparse(tree)

library = next(path for path in sys.path if path.endswith(".zip"))
with zipfile.ZipFile(library) as whole, zipfile.ZipFile("/trimmed.zip", "w") as archive:
    for name in whole.namelist():
        archive.writestr(name, trimmed(whole.read(name)) if name.endswith(".py") else whole.read(name))
`);
writeFileSync(out, pyodide.FS.readFile("/trimmed.zip"));

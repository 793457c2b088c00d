"""The direction of imports in vmb_tool."""

import ast
import graphlib
import importlib.util
import shutil

from support import SCRIPTS, VmbTest

# Each may import itself and those after it.
LAYERS = [
    *("cli", "commands", "render", "analysis", "plans", "launch", "model"),
    *("option_types", "templates", "errors"),
]


def imports(package):
    """For each module, the modules of the package that it imports, anywhere in its text."""
    paths = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts): path
        for path in package.rglob("*.py")
    }
    found = {}
    for module, path in paths.items():
        names = set()
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                relative = "." * node.level + (node.module or "")
                base = importlib.util.resolve_name(relative, module.rpartition(".")[0])
                names |= {base, *(f"{base}.{alias.name}" for alias in node.names)}
        found[module] = names & paths.keys()
    return found


def violations(package):
    graph = imports(package)
    for module, targets in graph.items():
        for target in targets:
            own, other = (LAYERS.index(name.split(".")[1]) for name in (module, target))
            if other < own or LAYERS[own] == LAYERS[other] == "commands":
                yield f"{module} imports {target}"
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError:
        yield "a circle"


class LayersTest(VmbTest):
    def test_imports_point_down_and_no_command_imports_another(self):
        self.assertGreater(sum(map(len, imports(SCRIPTS / "vmb_tool").values())), 200)
        self.assertEqual(list(violations(SCRIPTS / "vmb_tool")), [])

    def test_a_planted_import_is_found(self):
        for number, (module, line, found) in enumerate(
            (
                ("model/causes", "from ..render import markup", "imports vmb_tool.render.markup"),
                ("commands/sweep", "from .check import run", "imports vmb_tool.commands.check"),
                ("model/causes", "def late():\n    import vmb_tool.model.jobs", "a circle"),
            )
        ):
            package = shutil.copytree(SCRIPTS / "vmb_tool", self.folder / f"{number}/vmb_tool")
            with (package / f"{module}.py").open("a") as file:
                print(line, file=file)
            self.assertIn(found, "\n".join(violations(package)))

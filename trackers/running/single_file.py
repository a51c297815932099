"""Describes a tracker that no plugin.toml declares, from its syntax alone."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from trackers.errors import InputError
from trackers.parameters import TYPES, Parameter
from trackers.running.sources import parse
from trackers.running.spec import IMAGE_FORMS, TrackerSpec

_METHODS = {"init", "update"}


def read_single_file(path: Path, class_name: str = "") -> TrackerSpec:
    try:
        module = parse(path)
        tracker = (
            _named_class(module, class_name, path.name) if class_name else _tracker_class(module, path.name)
        )
    except InputError as error:
        return TrackerSpec(path.stem, path.stem, path, problem=str(error))
    description = ast.get_docstring(tracker) or ast.get_docstring(module) or ""
    image = _text_attribute(tracker, "image_form")
    return TrackerSpec(
        id=path.stem,
        title=path.stem,
        path=path,
        description=description.partition("\n")[0],
        class_name=tracker.name,
        image=image,
        environment=_text_attribute(tracker, "environment"),
        parameters={parameter.name: parameter for parameter in _parameters(tracker)},
        problem="" if image in ("", *IMAGE_FORMS) else f"image_form must be one of {', '.join(IMAGE_FORMS)}",
    )


def read_bare_folder(folder: Path) -> list[TrackerSpec]:
    """The trackers in the .py files at the top of a folder, each named after its file."""
    specs = [read_single_file(path) for path in sorted(folder.glob("[!._]*.py"))]
    # A lone file's mistake is worth telling; among several, a file without a tracker is just a helper.
    found = [spec for spec in specs if spec.class_name or len(specs) == 1]
    return [replace(spec, path=folder, module=spec.id) for spec in found]


def _named_class(module: ast.Module, name: str, file_name: str) -> ast.ClassDef:
    for node in module.body:
        if isinstance(node, ast.ClassDef) and node.name == name:
            return node
    raise InputError(f"{file_name} defines no class {name}")


def _text_attribute(tracker: ast.ClassDef, name: str) -> str:
    for member in tracker.body:
        match member:
            case ast.Assign([ast.Name(target)], ast.Constant(str(value))) if target == name:
                return value
            case ast.AnnAssign(ast.Name(target), _, ast.Constant(str(value))) if target == name:
                return value
    return ""


def _tracker_class(module: ast.Module, file_name: str) -> ast.ClassDef:
    classes = {node.name: node for node in module.body if isinstance(node, ast.ClassDef)}
    members: dict[str, set[str]] = {}
    for name, node in classes.items():
        inherited = (members.get(ast.unparse(base), set()) for base in node.bases)
        members[name] = set(_member_names(node)).union(*inherited)
    found = [name for name in classes if members[name] >= _METHODS]
    # A class may get one of the methods from a base that it imports.
    found = found or [name for name, node in classes.items() if node.bases and members[name] & _METHODS]
    bases = {ast.unparse(base) for name in found for base in classes[name].bases}
    found = [name for name in found if name not in bases]
    found = [name for name in found if not name.startswith("_")] or found
    if not found:
        raise InputError(f"{file_name} defines no class with the methods init(image, box) and update(image)")
    if len(found) > 1:
        raise InputError(
            f"{file_name} defines several trackers ({', '.join(found)}); "
            "start the names of all but one with _, or declare them in a folder's plugin.toml"
        )
    return classes[found[0]]


def _member_names(node: ast.ClassDef) -> Iterator[str]:
    for member in node.body:
        if isinstance(member, ast.FunctionDef):
            yield member.name
        elif isinstance(member, ast.Assign):
            yield from map(ast.unparse, member.targets)


def _parameters(tracker: ast.ClassDef) -> Iterator[Parameter]:
    """The constructor's keywords whose defaults are plain numbers, booleans or text."""
    for member in tracker.body:
        if isinstance(member, ast.FunctionDef) and member.name == "__init__":
            signature = member.args
            positional = list(zip(signature.args[::-1], signature.defaults[::-1], strict=False))[::-1]
            keyword_only = zip(signature.kwonlyargs, signature.kw_defaults, strict=True)
            for argument, default in [*positional, *keyword_only]:
                try:
                    value = ast.literal_eval(default) if default else None
                    annotation = ast.unparse(argument.annotation) if argument.annotation else ""
                    kind = annotation if annotation in TYPES else type(value).__name__
                    if kind in TYPES and value is not None:
                        yield Parameter(argument.arg, kind, Parameter("", kind, value).check(value))
                except (ValueError, TypeError, InputError):
                    continue

"""Which global names a piece of Python binds, and which it reads."""

import ast
import symtable
from collections.abc import Iterator


def _walk_scopes(
    table: symtable.SymbolTable,
) -> Iterator[symtable.SymbolTable]:
    yield table
    for child in table.get_children():
        yield from _walk_scopes(child)


def _find_annotation_names(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Name(id=name):
            yield name
        case ast.Constant(value=str(text)):
            yield from _find_annotation_names(ast.parse(text, mode="eval"))
        case ast.Subscript(
            value=ast.Name(id="Literal") | ast.Attribute(attr="Literal")
        ):  # its strings are values, not names
            yield from _find_annotation_names(node.value)
        case ast.Subscript(
            value=ast.Name(id="Annotated"),
            slice=ast.Tuple(elts=[annotation, *_]),
        ):
            yield from _find_annotation_names(annotation)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _find_annotation_names(child)


def _collect_type_names(node: ast.AST) -> set[str]:
    """Return the names in annotations, aliases and bounds, quoted or not."""
    expressions = [
        getattr(node, field, None)
        for field in ("annotation", "returns", "bound", "default_value")
    ]
    if isinstance(node, ast.TypeAlias):
        expressions.append(node.value)
    names: set[str] = set()
    for expression in filter(None, expressions):
        names.update(_find_annotation_names(expression))
    for child in ast.iter_child_nodes(node):
        names |= _collect_type_names(child)
    # A type parameter shadows a global only within its own definition.
    return names - {each.name for each in getattr(node, "type_params", [])}


class _ComprehensionsToGenerators(ast.NodeTransformer):
    """symtable merges a comprehension's scope into its parent's, lossily."""

    def visit(self, node: ast.AST) -> ast.AST:
        match node := self.generic_visit(node):
            case ast.ListComp(element, loops) | ast.SetComp(element, loops):
                return ast.GeneratorExp(element, loops)
            case ast.DictComp(key, value, loops):
                return ast.GeneratorExp(ast.Tuple([key, value]), loops)
        return node


def find_global_names(code: str) -> tuple[set[str], set[str]]:
    """Return (bound, read). A local that shadows a global is in neither."""
    bound, read = set(), set()
    tree = ast.parse(code)
    if "for " in code:
        code = ast.unparse(_ComprehensionsToGenerators().visit(tree))
    module_scope = symtable.symtable(code, "<code>", "exec")
    for scope in _walk_scopes(module_scope):
        for symbol in scope.get_symbols():
            is_global = scope is module_scope or symbol.is_global()
            if is_global and (symbol.is_assigned() or symbol.is_imported()):
                bound.add(symbol.get_name())
            # In a class body, `x = x` reads the global.
            in_class = (
                isinstance(scope, symtable.Class) and not symbol.is_free()
            )
            if symbol.is_declared_global() or (
                symbol.is_referenced() and (is_global or in_class)
            ):
                read.add(symbol.get_name())
    return bound, read | _collect_type_names(tree)

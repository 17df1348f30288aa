"""Defines the edits of variable layers, and of the variables in them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from pydantic import Field

from queueconf.core.spec.document import Document
from queueconf.core.spec.model import MAX_LAYERS, Layer, Name, Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.text.yamltext import YamlValue


class AddLayer(Document):
    """Adds an empty layer at the end."""

    op: Literal["add-layer"] = "add-layer"
    layer: Name
    # See Layer.tree.
    tree: str = Field(default="", max_length=200)

    def apply(self, spec: Spec) -> Spec:
        _require_free(spec, self.layer)
        if len(spec.layers) >= MAX_LAYERS:
            raise InputError(f"The limit is {MAX_LAYERS:,} layers.")
        return _with_layers(spec, [*spec.layers, Layer(name=self.layer, tree=self.tree)])


class RemoveLayer(Document):
    op: Literal["remove-layer"] = "remove-layer"
    layer: str

    def apply(self, spec: Spec) -> Spec:
        return _with_layers(spec, (layer for layer in spec.layers if layer.name != self.layer))


class RenameLayer(Document):
    """Renames a layer.

    It loses its `tree`, since under another name it no longer stands for a file of that pillar tree.
    """

    op: Literal["rename-layer"] = "rename-layer"
    layer: str
    to: Name

    def apply(self, spec: Spec) -> Spec:
        _require_free(spec, self.to)
        return _replace_layer(spec, self.layer, Layer(name=self.to, values=_require_layer(spec, self.layer).values))


class PlaceLayer(Document):
    """Puts a layer at a position, counted from 0."""

    op: Literal["place-layer"] = "place-layer"
    layer: str
    position: int = Field(ge=0)

    def apply(self, spec: Spec) -> Spec:
        layers = [layer for layer in spec.layers if layer.name != self.layer]
        layers.insert(self.position, _require_layer(spec, self.layer))
        return _with_layers(spec, layers)


class SetVariable(Document):
    op: Literal["set-variable"] = "set-variable"
    layer: str
    path: tuple[str, ...] = Field(min_length=1)
    value: YamlValue

    def apply(self, spec: Spec) -> Spec:
        layer = _require_layer(spec, self.layer)
        # Only this variable is checked, since a layer can have thousands.
        Layer.from_input({"name": self.layer, "values": _with_variable({}, self.path, self.value)})
        values = _with_variable(layer.values, self.path, self.value)
        return _replace_layer(spec, self.layer, layer.model_copy(update={"values": values}))


class UnsetVariable(Document):
    op: Literal["unset-variable"] = "unset-variable"
    layer: str
    path: tuple[str, ...] = Field(min_length=1)

    def apply(self, spec: Spec) -> Spec:
        layer = _require_layer(spec, self.layer)
        values = _without_variable(layer.values, self.path)
        return _replace_layer(spec, self.layer, layer.model_copy(update={"values": values}))


def variable_edits(
    layer: str, old: dict[str, YamlValue], new: dict[str, YamlValue], above: tuple[str, ...] = ()
) -> Iterator[SetVariable | UnsetVariable]:
    """Yields one edit for each variable that differs, so that other people's edits of the layer are left alone."""
    for key in old | new:
        path, before, after = (*above, key), old.get(key), new.get(key)
        if key not in new:
            yield UnsetVariable(layer=layer, path=path)
        elif isinstance(after, dict) and after:
            yield from variable_edits(layer, before if isinstance(before, dict) else {}, after, path)
        elif key not in old or before != after:
            yield SetVariable(layer=layer, path=path, value=after)


def _with_variable(values: YamlValue, path: Sequence[str], value: YamlValue) -> YamlValue:
    if not path:
        return value
    holder = values if isinstance(values, dict) else {}
    return holder | {path[0]: _with_variable(holder.get(path[0]), path[1:], value)}


def _without_variable(values: dict[str, YamlValue], path: Sequence[str]) -> dict[str, YamlValue]:
    if len(path) == 1:
        return {key: value for key, value in values.items() if key != path[0]}
    below = values.get(path[0])
    return values | {path[0]: _without_variable(below, path[1:])} if isinstance(below, dict) else values


def _require_layer(spec: Spec, name: str) -> Layer:
    if layer := spec.layer(name):
        return layer
    raise InputError(f"An edit would change the layer {name}, but that is no longer there.")


def _require_free(spec: Spec, name: str) -> None:
    if spec.layer(name):
        raise InputError(f"There is already a layer {name}.")


def _replace_layer(spec: Spec, name: str, layer: Layer) -> Spec:
    return _with_layers(spec, (layer if other.name == name else other for other in spec.layers))


def _with_layers(spec: Spec, layers: Iterable[Layer]) -> Spec:
    return spec.model_copy(update={"layers": tuple(layers)})

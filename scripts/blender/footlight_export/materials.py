"""What a material may let through, and the stand-ins for materials in Cycles' passes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import bpy

# Glass that is rougher than this is frosted, and hides what is behind it.
CLEAR_ROUGHNESS = 0.3
# A surface with no more alpha than this is seen through.
CLEAR_ALPHA = 0.55


def _nodes(tree: Any) -> Iterator[Any]:
    for node in tree.nodes if tree is not None else ():
        yield node
        if node.type == "GROUP":
            yield from _nodes(node.node_tree)


def _tree(owner: Any) -> Any:
    """Of a material, a world or a light. In Blender 4 its nodes can be turned off."""
    if owner is None or (bpy.app.version < (5,) and not owner.use_nodes):
        return None
    return owner.node_tree


def _output(owner: Any) -> Any:
    tree = _tree(owner)
    return tree and tree.get_output_node("CYCLES")


def nodes_of(owner: Any) -> list[Any]:
    """With those inside groups."""
    return list(_nodes(_tree(owner)))


def surface_shader(owner: Any) -> Any:
    """The node that the surface is made of, if any."""
    output = _output(owner)
    links = output.inputs["Surface"].links if output else ()
    return links[0].from_node if links and not links[0].from_node.mute else None


def remove_surface(world: Any) -> None:
    """Makes it black, and leaves its fog."""
    if (output := _output(world)) is not None:
        for link in output.inputs["Surface"].links:
            world.node_tree.links.remove(link)
    elif world is not None:
        world.color = (0, 0, 0)


def has_volume(owner: Any) -> bool:
    output = _output(owner)
    return bool(output and output.inputs["Volume"].is_linked)


def remove_volume(owner: Any) -> None:
    if has_volume(owner):
        owner.node_tree.links.remove(_output(owner).inputs["Volume"].links[0])


def is_fog(material: Any) -> bool:
    return has_volume(material) and not _output(material).inputs["Surface"].is_linked


def _is_glass(node: Any) -> bool:
    if node.type == "BSDF_PRINCIPLED":
        weight = node.inputs["Transmission Weight"]
        if weight.is_linked or weight.default_value <= 0.5:
            return False
    elif node.type not in ("BSDF_GLASS", "BSDF_REFRACTION"):
        return False
    roughness = node.inputs["Roughness"]
    return bool(roughness.is_linked or roughness.default_value <= CLEAR_ROUGHNESS)


def _has_alpha(node: Any) -> bool:
    if node.type != "BSDF_PRINCIPLED":
        return False
    return bool(node.inputs["Alpha"].is_linked or node.inputs["Alpha"].default_value < 1)


def _is_culled(material: Any, engine: str) -> bool:
    return bool(material.use_backface_culling) and engine != "CYCLES"


def is_surely_clear(material: Any) -> bool:
    """Whether it is fog, or nothing but glass or a faint surface."""
    output = _output(material)
    if not output or not output.inputs["Surface"].is_linked:
        return has_volume(material)
    node = output.inputs["Surface"].links[0].from_node
    if _has_alpha(node) and not node.inputs["Alpha"].is_linked:
        return bool(node.inputs["Alpha"].default_value <= CLEAR_ALPHA) or _is_glass(node)
    return node.type == "BSDF_TRANSPARENT" or _is_glass(node)


def is_airy(material: Any) -> bool:
    """Whether it is made as fog, glass and cards of glow are."""
    nodes = _nodes(_tree(material))
    return is_fog(material) or any(n.type == "BSDF_TRANSPARENT" or _is_glass(n) for n in nodes)


def shades_though_clear(material: Any, engine: str) -> bool:
    """Whether it stops a lamp's direct light even where the camera sees through it.

    So does one that is clear only to the camera's rays. So does Cycles' glass: light gets through
    that only as a caustic, which the bake holds.
    """
    nodes = nodes_of(material)
    asked = {
        socket.name
        for node in nodes
        if node.type == "LIGHT_PATH"
        for socket in node.outputs
        if socket.is_linked
    }
    if asked == {"Is Camera Ray"}:
        return True
    has_gaps = any(node.type == "BSDF_TRANSPARENT" or _has_alpha(node) for node in nodes)
    return engine == "CYCLES" and any(map(_is_glass, nodes)) and not has_gaps


@dataclass(frozen=True)
class Clearness:
    """What the nodes tell of a material that may be clear."""

    is_sure: bool
    shades: bool


def may_be_clear(material: Any, engine: str) -> bool:
    """Whether a camera might see through it. Only a render can tell whether one does."""
    if material is None:
        return False
    has_alpha = any(map(_has_alpha, _nodes(_tree(material))))
    return has_alpha or is_airy(material) or _is_culled(material, engine)


def _mix_with_clear(tree: Any, clear_input: int) -> Any:
    mix = tree.nodes.new("ShaderNodeMixShader")
    tree.links.new(tree.nodes.new("ShaderNodeBsdfTransparent").outputs[0], mix.inputs[clear_input])
    return mix


def _remove_shading(tree: Any) -> None:
    for node in list(tree.nodes):
        is_surface = node.type.startswith("BSDF_") and node.type != "BSDF_TRANSPARENT"
        if not is_surface and node.type not in ("SUBSURFACE_SCATTERING", "EMISSION", "HOLDOUT"):
            continue
        if not node.mute and (_is_glass(node) or _has_alpha(node)):
            mix = _mix_with_clear(tree, 1)
            if _is_glass(node):
                mix.inputs[0].default_value = 0
            elif node.inputs["Alpha"].is_linked:
                tree.links.new(node.inputs["Alpha"].links[0].from_socket, mix.inputs[0])
            else:
                mix.inputs[0].default_value = node.inputs["Alpha"].default_value
            for socket in [link.to_socket for link in node.outputs[0].links]:
                tree.links.new(mix.outputs[0], socket)
        tree.nodes.remove(node)


def keep_only_transparency(engine: str) -> None:
    """Makes every surface black, and glass and fog transparent.

    A ray then either stops or goes straight on, and never by chance, so one sample is enough to
    find the first surface that is mostly opaque.
    """
    for material in bpy.data.materials:
        if (output := _output(material)) is None:
            continue
        tree, surface = material.node_tree, output.inputs["Surface"]
        if is_fog(material):
            tree.links.new(tree.nodes.new("ShaderNodeBsdfTransparent").outputs[0], surface)
        elif _is_culled(material, engine) and surface.is_linked:
            mix, geometry = _mix_with_clear(tree, 2), tree.nodes.new("ShaderNodeNewGeometry")
            tree.links.new(geometry.outputs["Backfacing"], mix.inputs[0])
            tree.links.new(surface.links[0].from_socket, mix.inputs[1])
            tree.links.new(mix.outputs[0], surface)
        remove_volume(material)
        _remove_shading(tree)
    for group in bpy.data.node_groups:
        if group.type == "SHADER":
            _remove_shading(group)


def new_object_color_material() -> Any:
    """It is opaque, and glows with the colour of its object, or of that object's instancer."""
    material = bpy.data.materials.new("footlight")
    if bpy.app.version < (5,):
        material.use_nodes = True
    material.cycles.emission_sampling = "NONE"
    tree = material.node_tree
    about, emission = (tree.nodes.new(f"ShaderNode{kind}") for kind in ("ObjectInfo", "Emission"))
    tree.links.new(about.outputs["Color"], emission.inputs["Color"])
    tree.links.new(emission.outputs[0], tree.get_output_node("CYCLES").inputs["Surface"])
    return material

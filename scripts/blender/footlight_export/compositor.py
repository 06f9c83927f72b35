"""Reads and builds compositor trees, which each version of Blender holds in its own way."""

from typing import Any

import bpy

# These hand a picture on as it is.
PLAIN_NODES = {"R_LAYERS", "COMPOSITE", "GROUP_OUTPUT", "GROUP_INPUT", "GROUP", "REROUTE"}
# What these give for a pixel depends on that pixel alone.
PER_PIXEL_NODES = PLAIN_NODES | {
    *("HUE_SAT", "HUECORRECT", "COLORBALANCE", "COLORCORRECTION", "CURVE_RGB", "BRIGHTCONTRAST"),
    *("GAMMA", "EXPOSURE", "INVERT", "RGBTOBW", "VALTORGB", "MIX", "MIX_RGB", "MATH"),
    *("RGB", "VALUE", "ALPHAOVER", "SEPARATE_COLOR", "COMBINE_COLOR"),
}
# These leave a wide patch of one colour as it is.
FILTER_NODES = {
    *("BLUR", "BILATERALBLUR", "BOKEHBLUR", "DBLUR", "VECBLUR", "DEFOCUS", "GLARE", "DENOISE"),
    *("DESPECKLE", "FILTER", "ANTIALIASING", "KUWAHARA", "LENSDIST", "PIXELATE"),
}


def _trees(scene: Any) -> list[Any]:
    if not scene.render.use_compositing:
        return []
    if hasattr(scene, "compositor_effects"):
        trees = [each.node_group for each in scene.compositor_effects if each.enable_for_render]
    elif bpy.app.version >= (5,):
        trees = [scene.compositing_node_group]
    else:
        trees = [scene.node_tree] if scene.use_nodes else []
    return [tree for tree in trees if tree is not None]


def _outputs(tree: Any) -> list[Any]:
    return [node for node in tree.nodes if node.type in ("COMPOSITE", "GROUP_OUTPUT")]


def nodes_in_use(scene: Any) -> list[Any]:
    """The nodes that the finished picture depends on."""
    found: list[Any] = []
    waiting = [node for tree in _trees(scene) for node in _outputs(tree)]
    while waiting:
        node = waiting.pop()
        if node in found:
            continue
        found.append(node)
        waiting += [link.from_node for socket in node.inputs for link in socket.links]
        if node.type == "GROUP" and node.node_tree is not None and not node.mute:
            waiting += _outputs(node.node_tree)
    return [node for node in found if not node.mute]


def reduce_to_grade(nodes: list[Any]) -> bool:
    """Mutes the filters among the nodes in use. Returns whether there is a rest, which gives each
    colour one result wherever it is in the picture.
    """
    for node in nodes:
        if node.type in FILTER_NODES:
            node.mute = True
    rest = [node for node in nodes if not node.mute]
    passes = {
        link.from_socket.name
        for node in rest
        for socket in node.inputs
        for link in socket.links
        if link.from_node.type == "R_LAYERS"
    }
    is_per_pixel = all(node.type in PER_PIXEL_NODES for node in rest)
    return bool(rest) and is_per_pixel and passes <= {"Image", "Noisy Image", "Alpha"}


def shown_layers(scene: Any) -> list[Any]:
    """The view layers that the finished picture is made of."""
    if scene.render.use_single_layer:
        return [bpy.context.view_layer]
    rendered = [layer for layer in scene.view_layers if layer.use] or [bpy.context.view_layer]
    names = {
        node.layer
        for node in nodes_in_use(scene)
        if node.type == "R_LAYERS" and node.scene in (scene, None)
    }
    return [layer for layer in rendered if layer.name in names] or rendered[:1]


def mute_file_outputs() -> None:
    """All in the file, since a group or another scene can be reached in many ways."""
    trees = list(bpy.data.node_groups)
    if bpy.app.version < (5,):
        trees += [scene.node_tree for scene in bpy.data.scenes if scene.node_tree is not None]
    for tree in trees:
        for node in tree.nodes:
            if node.type == "OUTPUT_FILE":
                node.mute = True


def show_passes(scene: Any, layer: Any) -> None:
    """Replaces the compositor with one whose red is the depth, whose green is the object index,
    and whose blue is the render's red.
    """
    layer.use_pass_z = layer.use_pass_object_index = True
    if bpy.app.version < (5,):
        scene.use_nodes = True
        tree = scene.node_tree
        tree.nodes.clear()
        output = tree.nodes.new("CompositorNodeComposite")
    else:
        tree = bpy.data.node_groups.new("passes", "CompositorNodeTree")
        tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
        output = tree.nodes.new("NodeGroupOutput")
        if hasattr(scene, "compositor_effects"):
            scene.compositor_effects.clear()
            scene.compositor_effects.new("passes").node_group = tree
        else:
            scene.compositing_node_group = tree

    render = tree.nodes.new("CompositorNodeRLayers")
    render.scene, render.layer = scene, layer.name
    split, join = (tree.nodes.new(f"CompositorNode{verb}Color") for verb in ("Separate", "Combine"))
    tree.links.new(render.outputs["Image"], split.inputs[0])
    index = render.outputs.get("IndexOB") or render.outputs["Object Index"]
    for channel, socket in enumerate((render.outputs["Depth"], index, split.outputs[0])):
        tree.links.new(socket, join.inputs[channel])
    tree.links.new(join.outputs[0], output.inputs[0])
    scene.render.use_compositing, scene.render.compositor_device = True, "CPU"

"""Builds compositor trees, which Blender 4 and Blender 5 hold in different ways."""

from pathlib import Path
from typing import Any

import bpy

IS_BLENDER_4 = bpy.app.version < (5,)


def add_tree(scene: Any) -> tuple[Any, Any]:
    """The scene's tree, and the socket in it that gives the render."""
    if IS_BLENDER_4:
        scene.use_nodes = True
        return scene.node_tree, scene.node_tree.nodes["Render Layers"].outputs[0]
    tree = scene.compositing_node_group = bpy.data.node_groups.new("tree", "CompositorNodeTree")
    tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    picture = add_render_of(tree, scene)
    tree.links.new(picture, tree.nodes.new("NodeGroupOutput").inputs[0])
    return tree, picture


def add_filter(tree, picture, kind):
    """Puts a node between the picture and all that it goes to."""
    targets = [link.to_socket for link in picture.links]
    node = tree.nodes.new(kind)
    tree.links.new(picture, node.inputs[0])
    for target in targets:
        tree.links.new(node.outputs[0], target)
    return node


def add_render_of(tree: Any, scene: Any) -> Any:
    node = tree.nodes.new("CompositorNodeRLayers")
    node.scene = scene
    return node.outputs[0]


def add_group(tree: Any, picture: Any) -> tuple[Any, Any]:
    """A group that is given the picture, and the socket inside it that gives that."""
    group = bpy.data.node_groups.new("group", "CompositorNodeTree")
    group.interface.new_socket("Image", in_out="INPUT", socket_type="NodeSocketColor")
    node = tree.nodes.new("CompositorNodeGroup")
    node.node_tree = group
    tree.links.new(picture, node.inputs[0])
    return group, group.nodes.new("NodeGroupInput").outputs[0]


def add_file_output(tree: Any, picture: Any, folder: Path) -> Any:
    node = tree.nodes.new("CompositorNodeOutputFile")
    if IS_BLENDER_4:
        node.base_path = f"{folder}/"
    else:
        node.directory = f"{folder}/"
        node.file_output_items.new("RGBA", "beauty")
    tree.links.new(picture, node.inputs[0])
    return node

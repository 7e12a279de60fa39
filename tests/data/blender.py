"""Follows the note of a Blender export to the letter, and saves where the vertices end up as float32 x, y, z."""
import array
import pathlib
import re
import sys

import bpy

folder = pathlib.Path(sys.argv[-1])
note = dict(line.split(": ", 1) for line in (folder / "notes.txt").read_text().splitlines() if ": " in line)


def number(row, pattern):
    return float(re.search(pattern + r" (-?[\d.]+)", note[row]).group(1))


def side(axis, index):
    """A tile's length and subdivisions along an axis."""
    last = re.search(rf"{axis.lower()}{index} has {axis} ([\d.]+) m, {axis} Subdivisions (\d+)", note.get("Last tiles", ""))
    if last:
        return float(last.group(1)), int(last.group(2))
    return number("Grid", axis), int(number("Grid", f"{axis} Subdivisions"))


vertices = array.array("f")
for path in sorted(folder.glob("height*")):
    tile = re.search(r"_x(\d+)_y(\d+)", path.name)
    column, row = map(int, tile.groups()) if tile else (0, 0)
    (width, across), (length, down) = side("X", column), side("Y", row)
    parts = ("x ×", "y ×", "X −", "Y =")
    x, y, west, north = (number("Tile location", part) for part in parts) if tile else (0, 0, width / 2, length / 2)
    bpy.ops.mesh.primitive_grid_add(
        x_subdivisions=across,
        y_subdivisions=down,
        size=1,
        calc_uvs="Generate UVs" in note["Grid"],
        location=(column * x + width / 2 - west, north - (row * y + length / 2), number("Grid", "Location Z")),
    )
    grid = bpy.context.object
    grid.scale = (width, length, 1)

    said = note["Image texture"]
    texture = bpy.data.textures.new(path.name, "IMAGE")
    texture.image = bpy.data.images.load(str(path))
    texture.image.colorspace_settings.name = re.search(r"Color Space ([\w-]+)", said).group(1)
    texture.extension = re.search(r"Extension (\w+)", said).group(1).upper()
    texture.use_interpolation = "Interpolation off" not in said
    texture.use_clamp = "Clamp off" not in said

    displace = grid.modifiers.new("Displace", "DISPLACE")
    displace.texture = texture
    displace.texture_coords = re.search(r"Coordinates (\w+)", note["Displace"]).group(1)
    displace.direction = re.search(r"Direction (\w+)", note["Displace"]).group(1)
    displace.strength = number("Displace", "Strength")
    displace.mid_level = number("Displace", "Midlevel")

    shown = grid.evaluated_get(bpy.context.evaluated_depsgraph_get())
    for vertex in shown.data.vertices:
        vertices.extend(shown.matrix_world @ vertex.co)
(folder / "vertices").write_bytes(vertices.tobytes())

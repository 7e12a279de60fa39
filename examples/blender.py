"""Sets an export for Blender up as a scene: the ground, its water, its trees, a sky, and a camera on a lake's shore.

    blender --python examples/blender.py -- FOLDER
    blender --background --python examples/blender.py -- FOLDER picture.png
"""
import csv
import math
import pathlib
import sys

import bmesh
import bpy
import numpy
from mathutils import Matrix, Vector

# The glTF importer of Blender 3.4 uses a name that newer NumPy has dropped.
numpy.bool = bool

folder, *picture = map(pathlib.Path, sys.argv[sys.argv.index("--") + 1:])
scene = bpy.context.scene
for old in list(scene.objects):
    bpy.data.objects.remove(old)
meshes, scatters = (sorted(folder.glob(pattern)) for pattern in ("*.glb", "*scatter.csv"))
if not meshes:
    sys.exit(f"{folder} has no .glb file. Export the map for Blender, and give the folder that holds its files.")
bpy.ops.import_scene.gltf(filepath=str(meshes[0]))


def added(name, data):
    own = bpy.data.objects.new(name, data)
    scene.collection.objects.link(own)
    return own


def conifer():
    shape = bmesh.new()
    for tier in range(6):
        radius = 3.4 - 0.5 * tier
        middle = Matrix.Translation((0, 0, 4 + 2.1 * tier)) @ Matrix.Rotation(tier, 4, "Z")
        bmesh.ops.create_cone(shape, segments=7, radius1=radius, radius2=0, depth=4.5, matrix=middle)
    bmesh.ops.create_cone(shape, segments=5, radius1=0.3, radius2=0.2, depth=6)
    mesh = bpy.data.meshes.new("Tree")
    shape.to_mesh(mesh)
    needles = bpy.data.materials.new("Needles")
    needles.diffuse_color, needles.roughness, needles.specular_intensity = (0.025, 0.06, 0.02, 1), 1, 0
    mesh.materials.append(needles)
    return mesh


# A level square at each point carries a tree of its size and turn.
corners = []
for scatter in scatters[:1]:
    for row in csv.DictReader(scatter.read_text().splitlines()):
        for corner in range(4 if row["kind"] == "tree" else 0):
            angle, reach = math.radians(float(row["turn"]) + 90 * corner), float(row["scale"]) / math.sqrt(2)
            corners.append((float(row["x"]) + reach * math.cos(angle), float(row["y"]) + reach * math.sin(angle), float(row["z"])))
forest = added("Forest", bpy.data.meshes.new("Forest"))
forest.data.from_pydata(corners, [], [range(first, first + 4) for first in range(0, len(corners), 4)])
forest.instance_type, forest.use_instance_faces_scale, forest.show_instancer_for_render = "FACES", True, False
added("Tree", conifer()).parent = forest

# The camera looks over the largest lake, or else the map, towards the highest ground.
ground = scene.objects["Terrain"]
points = [ground.matrix_world @ vertex.co for vertex in ground.data.vertices]
peak = max(points, key=lambda point: point.z)
if "Water: Lakes" in scene.objects:
    lakes = scene.objects["Water: Lakes"]
    faces = [(lakes.matrix_world @ face.center, face.area) for face in lakes.data.polygons]
    areas = {}
    for centre, area in faces:
        areas[round(centre.z, 2)] = areas.get(round(centre.z, 2), 0) + area
    points = [centre for centre, _ in faces if round(centre.z, 2) == max(areas, key=areas.get)]
eye = max(points, key=lambda point: (point - peak).xy.length).lerp(sum(points, Vector()) / len(points), 0.1)
_, under, *_ = ground.ray_cast(ground.matrix_world.inverted() @ Vector((*eye.xy, peak.z + 1)), ground.matrix_world.inverted().to_3x3() @ Vector((0, 0, -1)))
eye.z = max(eye.z, (ground.matrix_world @ under).z) + 1.7
scene.camera = added("Camera", bpy.data.cameras.new("Camera"))
scene.camera.data.lens, scene.camera.data.clip_start, scene.camera.data.clip_end = 24, 0.5, 1e7
scene.camera.location = eye
ahead = Vector((*(peak - eye).xy, 0.2 * (peak - eye).z))
scene.camera.rotation_euler = ahead.to_track_quat("-Z", "Y").to_euler()

scene.world.use_nodes = True
sky = scene.world.node_tree.nodes.new("ShaderNodeTexSky")
sky.sun_elevation, sky.sun_rotation, sky.sun_intensity = math.radians(30), math.atan2(ahead.x, ahead.y) - 2, 0.4
scene.world.node_tree.links.new(sky.outputs[0], scene.world.node_tree.nodes["Background"].inputs[0])
scene.world.node_tree.nodes["Background"].inputs[1].default_value = 0.12
scene.view_settings.view_transform = "Standard"
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 32, False
scene.render.resolution_x, scene.render.resolution_y = 1440, 720
if picture:
    scene.render.filepath = str(picture[0].resolve())
    scene.render.image_settings.file_format = "JPEG" if picture[0].suffix == ".jpg" else "PNG"
    bpy.ops.render.render(write_still=True)

"""Puts a person's meshes together."""

from walkon.body.human import baked
from walkon.body.human.frame import inverse_bind
from walkon.body.human.looks import choose_looks
from walkon.body.human.shape import Shape
from walkon.body.human.shoes import make_shoes
from walkon.body.human.surface import Surface
from walkon.body.human.traits import Traits
from walkon.body.model import Measures, Skin
from walkon.body.skeleton import Skeleton
from walkon.geometry.mesh import Material


def make_skin(traits: Traits, shape: Shape, skeleton: Skeleton, measures: Measures) -> Skin:
    looks, points, joints = choose_looks(traits, shape), shape.points(), skeleton.rest_positions()
    parts = [make_shoes(joints, measures, looks.shoes)]
    for name in ("skin", "top", "trousers"):
        triangles, weights = baked.array(name + "_triangles").astype(int), baked.array(name + "_weights") / 255.0
        surface = Surface.of(points[name], triangles, getattr(looks, name), weights)
        expressions = baked.shapes("expressions")[:, : len(weights)] if name == "skin" else None
        parts.append(surface.part(Material(name), expressions))
    return Skin(tuple(parts), inverse_bind(joints))

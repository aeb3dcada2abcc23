"""A person with a known soft matte, to lay over rooms."""

import math
import random

import numpy
from PIL import Image, ImageDraw, ImageFilter

from support import PORTRAIT, SOURCE_DIR

SOURCES = SOURCE_DIR / "docs/pictures/sources"
SIZE = 1280, 720


def cut_out(height, seed=0):
    """The portrait's colours and her matte, with strands of hair beyond the head. Both are floats."""
    chance, side = random.Random(seed), 2048
    colours = Image.open(PORTRAIT).convert("RGB").resize((side, side), Image.BICUBIC)
    # The mask is of the docs' picture, which is the top of the portrait. It is shrunk until it holds no wall.
    mask = Image.open(SOURCES / "astronaut-mask.png").convert("L")
    mask = mask.resize((side, side * mask.height // mask.width), Image.BICUBIC)
    matte = mask.filter(ImageFilter.GaussianBlur(12)).point(lambda code: 255 * (code > 215))
    colours, solid = colours.crop((0, 0, *matte.size)), numpy.array(matte)
    for _ in range(260):
        angle = chance.uniform(-1.05 * math.pi, 0.05 * math.pi)
        x, y = 900, 400
        while y > 1 and solid[int(y), int(x)]:
            x, y = x + math.cos(angle), y + math.sin(angle)
        root = x - 14 * math.cos(angle), y - 14 * math.sin(angle)
        angle, length = angle + chance.gauss(0.5, 0.5), chance.uniform(20, 56)
        line = [root, (root[0] + length * math.cos(angle), root[1] + length * math.sin(angle))]
        ImageDraw.Draw(colours).line(line, colours.getpixel(root), 7)
        ImageDraw.Draw(matte).line(line, 255, 3)
    size = height * matte.width // matte.height, height
    matte = matte.filter(ImageFilter.GaussianBlur(2))
    return (numpy.array(colours.resize(size, Image.BOX), float),
            numpy.array(matte.resize(size, Image.BOX), float)[..., None] / 255)


def make_room(name):
    if name.endswith(".jpg"):
        return numpy.array(Image.open(SOURCES / name).convert("RGB").resize(SIZE, Image.BICUBIC), float)
    y, x = numpy.mgrid[:SIZE[1], :SIZE[0]]
    wall = numpy.array({"pale": (225, 222, 212), "blue": (70, 110, 160)}[name]) * (1 - x / 6000 - y / 5000)[..., None]
    # A door and a shelf run behind the person.
    wall[:, 520:560] *= 0.6
    wall[300:318] = 110, 80, 60
    return wall


def lay_on(room, person, left):
    """The picture, and the matte at its size."""
    colours, matte = person
    part = slice(SIZE[1] - len(matte), None), slice(left, left + matte.shape[1])
    picture, whole = room.copy(), numpy.zeros((*room.shape[:2], 1))
    picture[part] += matte * (colours - room[part])
    whole[part] = matte
    return picture, whole


def add_noise(picture, deviation, seed=0):
    noise = numpy.random.default_rng(seed).normal(0, deviation, picture.shape)
    return (picture + noise).clip(0, 255).round().astype(numpy.uint8)


def find_edge(matte, reach=6):
    """The pixels within that many of the matte's edge."""
    soft = numpy.array(Image.fromarray((255 * matte[..., 0]).astype(numpy.uint8)).filter(ImageFilter.BoxBlur(reach)))
    return (soft > 2) & (soft < 253)

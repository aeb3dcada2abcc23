"""Makes seeded screencasts, and knows which pixels of each frame are the ink of which secret."""

import random
import string
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

FONTS = [Path("/usr/share/fonts/truetype") / name for name in (
    "dejavu/DejaVuSansMono.ttf", "liberation/LiberationSans-Regular.ttf", "liberation/LiberationSerif-Regular.ttf",
    "liberation/LiberationMono-Regular.ttf")]
KINDS = ["email", "ip", "key", "card", "words", "pattern"]
# A pixel's mark is 0 for none, this for other text, and a secret's number otherwise.
OTHER = 255
RATE = 30
PROSE = ("the of and to in is that for it as with was on be by this from or have an they which one you had not but "
         "what all were when there can more if out other about many then them these would like into time has look "
         "service request account update release network project window message screen example customer").split()
CODE = ["def load_settings(path, retries=3):", "for index, item in enumerate(results):", "return response.json()",
        "if (document.getElementById('main')) {", "const total = items.length * 1.25;", "import numpy as np",
        "std::vector<int> counts(128);", "raise ValueError('not found: %s' % name)", "git commit -m 'Fix the build'",
        "self.connection_timeout_seconds = 30", "drwxr-xr-x 2 root root 4096 Mar 14 09:26 build"]


def make_secret(kind, rng):
    def pick(letters, count):
        return "".join(rng.choices(letters, k=count))

    if kind == "email":
        return (f"{rng.choice(['jane.doe', 'bob', 'm.garcia42', 'support_team', 'liwei'])}@"
                f"{rng.choice(['example.com', 'mail.example.org', 'acme-corp.net', 'uni.example.de'])}")
    if kind == "ip":
        return ".".join(str(rng.randrange(1, 255)) for _ in range(4))
    if kind == "key":
        mixed = string.ascii_letters + string.digits
        return rng.choice([f"sk_live_{pick(mixed, 24)}", f"ghp_{pick(mixed, 36)}", pick("0123456789abcdef", 32),
                           f"AKIA{pick(string.ascii_uppercase + '234567', 16)}", pick(mixed, 32)])
    if kind == "card":
        return rng.choice([" ", "-", ""]).join(pick(string.digits, 4) for _ in range(4))
    return rng.choice(["Jane Doe", "ACME"]) if kind == "words" else f"ORD-{pick(string.digits, 6)}"


def ease(start, end, count):
    return [start + (end - start) * (1 - np.cos(np.pi * (i + 1) / count)) / 2 for i in range(count)]


@dataclass
class Shot:
    """A frame: how far the page has scrolled, where its window is, and how much has been typed."""
    scroll: float
    left: int
    top: int
    typed: int


class Screencast:
    """A window with a toolbar and a page that scrolls, is dragged, and has an input line."""
    BAR = 36

    def __init__(self, seed, size=(960, 540), repeats=1):
        rng = random.Random(seed)
        self.size, self.is_dark = size, seed // 4 % 2 != seed % 2
        self.font = ImageFont.truetype(str(FONTS[seed % 4]), 12 + seed * 3 % 5)
        self.width, self.height = size[0] * 3 // 4, size[1] * 4 // 5
        self.pitch = round(self.font.size * rng.choice([1.25, 1.4, 1.6]))
        self.secrets = [None]
        self.shots = []
        self.write_page(rng, self.height * (1 + 2 * repeats), is_code=seed // 2 % 2)
        self.typed = self.add_secret(KINDS[seed % 4], rng)
        for _ in range(repeats):
            self.plan_shots(rng)

    def add_secret(self, kind, rng, text=None):
        self.secrets.append((kind, text or make_secret(kind, rng)))
        return len(self.secrets) - 1

    def write(self, ink, marks, place, text, mark):
        """Returns where the text ends."""
        ImageDraw.Draw(ink).text(place, text, 255, self.font)
        left, top, right, bottom = self.font.getbbox(text)
        ImageDraw.Draw(marks).rectangle((place[0] + left, place[1] + top, place[0] + right, place[1] + bottom), mark)
        return place[0] + self.font.getlength(text)

    def write_page(self, rng, height, is_code):
        ink, marks = (Image.new("L", (self.width, height)) for _ in range(2))
        self.places = {}
        for line, y in enumerate(range(8, height - self.pitch, self.pitch)):
            x = 12 + (rng.randrange(3) * 28 if is_code else 0)
            if line % 5 == 2 and len(self.secrets) < OTHER - 2:
                number = self.add_secret(KINDS[line // 5 % len(KINDS)], rng)
                x = self.write(ink, marks, (x, y), "value = " if is_code else " ".join(rng.choices(PROSE, k=3)) + " ",
                               OTHER)
                x, self.places[number] = round(x), (round(x), y)
                x = self.write(ink, marks, (x, y), self.secrets[number][1], number)
                self.write(ink, marks, (round(x), y), "  # keep this" if is_code else " and then more", OTHER)
            else:
                self.write(ink, marks, (x, y), rng.choice(CODE) if is_code else " ".join(rng.choices(PROSE, k=12)),
                           OTHER)
        self.page, self.page_marks = np.array(ink, np.float32), np.array(marks)

    def plan_shots(self, rng):
        last = self.shots[-1] if self.shots else Shot(0, 20, 16, 0)
        room = (self.size[0] - self.width, self.size[1] - self.height)
        far, near = last.scroll + self.height * rng.uniform(1.2, 1.8), last.scroll + self.height * rng.uniform(0, 0.2)
        scrolls = [last.scroll] * 12 + ease(last.scroll, far, 45) + [far] * 15 + ease(far, near, 20) + [near] * 12
        self.shots += [Shot(scroll, last.left, last.top, 0) for scroll in scrolls]
        # The drag takes a part of the window off the frame and back.
        left, top = rng.randrange(room[0]), rng.randrange(room[1])
        lefts = ease(last.left, -self.width // 4, 15) + ease(-self.width // 4, left, 15) + [left] * 6
        tops = ease(last.top, top, 30) + [top] * 6
        self.shots += [Shot(near, round(x), round(y), 0) for x, y in zip(lefts, tops)]
        length = len(self.secrets[self.typed][1])
        self.shots += [Shot(near, left, top, min(count // 2, length)) for count in range(2 * length + 12)]

    def draw(self, shot):
        """Returns the frame's luma, and its marks."""
        row, fraction, rows = int(shot.scroll), shot.scroll % 1, self.height - self.BAR
        above, below = self.page[row:row + rows], self.page[row + 1:row + 1 + rows]
        page = (1 - fraction) * above + fraction * below
        marks = self.page_marks[round(shot.scroll):][:rows]

        bar, bar_marks = (Image.new("L", (self.width, self.BAR)) for _ in range(2))
        x = round(self.write(bar, bar_marks, (12, 8), "Search:  ", OTHER))
        if shot.typed:
            x = self.write(bar, bar_marks, (x, 8), self.secrets[self.typed][1][:shot.typed], self.typed)
        ink, marks = np.vstack([np.array(bar), page]) / 255, np.vstack([np.array(bar_marks), marks])
        marks = np.where(ink > 0.25, marks, 0)
        ink[8:8 + self.font.size + 2, round(x) + 1] = 1
        paper = np.full((self.height, 1), 32 if self.is_dark else 250)
        paper[:self.BAR] += 24 if self.is_dark else -24

        luma, all_marks = np.full(self.size[::-1], 110, np.uint8), np.zeros(self.size[::-1], np.uint8)
        window = np.s_[shot.top:shot.top + self.height, max(shot.left, 0):shot.left + self.width]
        luma[window] = (paper + ink * ((215 if self.is_dark else 30) - paper))[:, max(-shot.left, 0):]
        all_marks[window] = marks[:, max(-shot.left, 0):]
        return luma, all_marks

    def find_box(self, number, frame):
        """A box around a secret of the page, as a user would draw it."""
        shot, (x, y) = self.shots[frame], self.places[number]
        return (shot.left + x - 2, shot.top + self.BAR + y - round(shot.scroll) - 1,
                round(self.font.getlength(self.secrets[number][1])) + 4, self.font.size + 5)

    def save(self, path):
        encode(path, self.size, (self.draw(shot)[0] for shot in self.shots))


def encode(path, size, lumas):
    command = ["ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "gray", "-s", "{}x{}".format(*size), "-r",
               str(RATE), "-i", "-", "-pix_fmt", "yuv420p", "-preset", "veryfast", "-crf", "23", str(path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as encoder:
        for luma in lumas:
            encoder.stdin.write(luma.tobytes())
    assert encoder.returncode == 0


def read_cover(path, size):
    """For each frame of a grey video, where it has been filled with a colour."""
    command = ["ffmpeg", "-v", "error", "-i", str(path), "-vf", "format=yuv444p,extractplanes=v", "-f", "rawvideo", "-"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as decoder:
        while data := decoder.stdout.read(size[0] * size[1]):
            yield np.frombuffer(data, np.uint8).reshape(size[::-1]) > 170

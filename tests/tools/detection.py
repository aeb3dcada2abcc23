"""What the analysers find, read from the boxes that they attach."""

import math
import random
import unittest

from support import HAS_MODELS, PORTRAIT, ffmpeg, main, sweep

# Of the portrait's 512 pixels, from brow to chin; and the part of it that holds the head.
FACE = 178, 70, 92, 108
HEAD = 128, 16, 192, 224


def head(face_width, filters="null"):
    """Rows of grey, and the face's box in them."""
    scale = face_width / FACE[2]
    width, height = round(HEAD[2] * scale), round(HEAD[3] * scale)
    data = ffmpeg(f"-i {PORTRAIT} -vf crop={HEAD[2]}:{HEAD[3]}:{HEAD[0]}:{HEAD[1]},scale={width}:{height},{filters} "
                  "-pix_fmt gray -f rawvideo -")
    return ([data[i:i + width] for i in range(0, len(data), width)],
            [n * scale for n in (FACE[0] - HEAD[0], FACE[1] - HEAD[1], *FACE[2:])])


def compose(size, placed):
    """A grey frame with each (head, x, y) on it, and the boxes of their faces."""
    frame, faces = bytearray(b"\x80" * (size[0] * size[1])), []
    for (rows, face), x, y in placed:
        for i, row in enumerate(rows):
            frame[(y + i) * size[0] + x:(y + i) * size[0] + x + len(row)] = row
        faces.append((x + face[0], y + face[1], *face[2:]))
    return bytes(frame), faces


def analyse(size, frames, line="glfxfaces", rate=30, live=False, tags=None):
    """For each frame, from each track to its box."""
    import gi
    gi.require_version("Gst", "1.0")
    gi.require_version("GstVideo", "1.0")
    from gi.repository import Gst, GstVideo
    Gst.init(None)
    pipeline = Gst.parse_launch(
        f"appsrc name=in block=true format=time is-live={live} caps=video/x-raw,format=GRAY8,width={size[0]},"
        f"height={size[1]},framerate={rate}/1 ! {f'taginject tags={tags} !' if tags else ''} {line} ! "
        "fakesink name=out signal-handoffs=true")
    found, ids = [], range(1, 100)

    def note(sink, frame, pad):
        nonlocal ids
        metas = {i: GstVideo.buffer_get_video_region_of_interest_meta_id(frame, i) for i in ids}
        while metas[ids[-1]]:
            ids = range(1, 2 * len(ids))
            metas = {i: GstVideo.buffer_get_video_region_of_interest_meta_id(frame, i) for i in ids}
        found.append({i: (meta.x, meta.y, meta.w, meta.h) for i, meta in metas.items() if meta})

    pipeline.get_by_name("out").connect("handoff", note)
    pipeline.set_state(Gst.State.PLAYING)
    for number, data in enumerate(frames):
        frame = Gst.Buffer.new_wrapped(data)
        frame.pts, frame.duration = number * Gst.SECOND // rate, Gst.SECOND // rate
        pipeline.get_by_name("in").emit("push-buffer", frame)
    pipeline.get_by_name("in").emit("end-of-stream")
    message = pipeline.get_bus().timed_pop_filtered(300 * Gst.SECOND, Gst.MessageType.EOS | Gst.MessageType.ERROR)
    pipeline.set_state(Gst.State.NULL)
    assert message.type == Gst.MessageType.EOS, message.parse_error()
    return found


def tracks_over(boxes, face):
    """Those whose box holds nine tenths of it."""
    def shared(box, axis):
        return max(min(box[axis] + box[axis + 2], face[axis] + face[axis + 2]) - max(box[axis], face[axis]), 0)

    return {track for track, box in boxes.items() if shared(box, 0) * shared(box, 1) >= 0.9 * face[2] * face[3]}


@unittest.skipUnless(HAS_MODELS and PORTRAIT.exists(), "no models or no portrait")
class Faces(unittest.TestCase):
    def check(self, size, scenes, skipped=0, **options):
        """Every face of every scene is covered, and not by covering everything."""
        composed = [compose(size, scene) for scene in scenes]
        found = analyse(size, [frame for frame, _ in composed], **options)
        self.assertEqual(len(found), len(scenes))
        for number, (boxes, (_, faces)) in list(enumerate(zip(found, composed)))[skipped:]:
            self.assertEqual([face for face in faces if not tracks_over(boxes, face)], [], f"frame {number}")
            self.assertLess(max((box[2] * box[3] for box in boxes.values()), default=0), size[0] * size[1] / 2)
        return found, [faces for _, faces in composed]

    def test_one_that_shows_for_five_frames_anywhere(self):
        chance = random.Random(27)
        heads = {width: head(width) for width in (20, 22, 26, 32, 48, 64, 90, 150, 300)}
        scenes, taken, visits = [[] for _ in range(60)], [], []
        while len(taken) < 40:
            chosen = heads[chance.choice([20, 20, *heads])]
            width, height = len(chosen[0][0]), len(chosen[0])
            x, y = chance.randrange(1920 - width - 10), chance.randrange(1080 - height)
            first, speed = chance.randrange(1, 55), chance.randrange(3)
            if all(abs(first - f) > 6 or x > u + w + 10 or u > x + width + 10 or y > v + h or v > y + height
                   for f, u, v, w, h in taken):
                taken.append((first, x, y, width, height))
                visits.append([(first + i, len(scenes[first + i])) for i in range(5)])
                for i in range(5):
                    scenes[first + i].append((chosen, x + speed * i, y))
        frames, faces = zip(*(compose((1920, 1080), scene) for scene in scenes))
        found = analyse((1920, 1080), frames)
        missed = [visit for visit in visits if not all(tracks_over(found[n], faces[n][i]) for n, i in visit)]
        self.assertLess(len(missed), 5)
        # A picture gets every view. Even then, the network finds some of the smallest faces only now and then.
        for visit in missed:
            self.assertFalse(all(tracks_over(analyse((1920, 1080), [frames[n]])[0], faces[n][i]) for n, i in visit))

    def test_any_angle(self):
        for (degrees,) in sweep(range(0, 360, 15)):
            angle = math.radians(degrees)
            frame = ffmpeg(f"-i {PORTRAIT} -vf scale=256:256,rotate={angle}:384:384 -pix_fmt gray -f rawvideo -")
            x, y = (FACE[0] + FACE[2] / 2 - 256) / 2, (FACE[1] + FACE[3] / 2 - 256) / 2
            face = (192 + x * math.cos(angle) - y * math.sin(angle) - 23,
                    192 + x * math.sin(angle) + y * math.cos(angle) - 23, 46, 46)
            (boxes,) = analyse((384, 384), [frame])
            self.assertTrue(tracks_over(boxes, face), degrees)

    def test_the_orientation_tag_says_which_way_is_up(self):
        """A face of 22 pixels is too small for the turned views of 1080p."""
        upright, ((x, y, width, height),) = compose((1080, 1920), [(head(22), 700, 300)])
        sideways = b"".join(upright[column::1080] for column in reversed(range(1080)))
        (boxes,) = analyse((1920, 1080), [sideways], tags="image-orientation=rotate-90")
        self.assertTrue(tracks_over(boxes, (y, 1080 - x - width, height, width)))

    def test_live_4k_finds_a_small_face_within_a_second(self):
        self.check((3840, 2160), [[(head(48), 3500, 1900)] if n else [] for n in range(30)], skipped=25, live=True)

    def test_packed_formats_are_seen_to_the_right_edge(self):
        for name in "v210", "UYVP":
            self.check((1920, 216), [[(head(24), 1850, 40)]],
                       line=f"videoconvert ! video/x-raw,format={name} ! glfxfaces")

    def test_a_crowd_of_thousands(self):
        one = head(24)
        width, height = len(one[0][0]), len(one[0])
        cells = {(n % 60, n // 60) for n in range(60 * 36)}
        frame, _ = compose((60 * width, 36 * height), [(one, x * width, y * height) for x, y in cells])
        (boxes,) = analyse((60 * width, 36 * height), [frame])
        self.assertEqual({((x + w // 2) // width, (y + h // 2) // height) for x, y, w, h in boxes.values()}, cells)

    def test_a_gap_is_bridged_at_480_frames_a_second(self):
        frame, (face,) = compose((160, 120), [(head(40), 30, 10)])
        found = analyse((160, 120), [frame] * 20 + [compose((160, 120), [])[0]] * 440 + [frame] * 20, rate=480)
        self.assertEqual([number for number, boxes in enumerate(found) if not tracks_over(boxes, face)], [])

    def test_another_person_in_the_same_place_gets_another_track(self):
        first, second = head(60), head(60, "hflip,eq=gamma=0.55")
        found, faces = self.check((640, 360), [[(first, 200, 50)]] * 10 + [[(second, 200, 50)]] * 10)
        (spared,) = set.intersection(*(tracks_over(found[n], faces[n][0]) for n in range(10)))
        for number in range(10, 20):
            self.assertTrue(tracks_over(found[number], faces[number][0]) - {spared}, number)

    def test_two_who_cross_get_new_tracks(self):
        one = head(50)
        scenes = [[(one, 20 + 6 * n, 40), (one, 380 - 6 * n, 44)] for n in range(61)]
        found, faces = self.check((512, 200), scenes)
        before, after = (set().union(*(tracks_over(found[n], face) for face in faces[n])) for n in (0, 60))
        self.assertEqual((len(before), before & after), (2, set()))


main(["glfxfaces"], modules=["gi"])

"""glfx-render's options, batches and help."""

import os
import pty
import re
import shlex
import subprocess
import unittest
from pathlib import Path

from support import (ANALYSERS, CLIP, COUNTER, H264, PORTRAIT, SOUND, SOURCE_DIR, RenderCase, can_see, counts, ffmpeg,
                     lag_of_sound, main, mean_error, pixels, probe, run, sound, sweep, times)

SAME = "grade"
BLACK = "blur radius=0 tint=0xff000000"


def setUpModule():
    ffmpeg(f"{COUNTER} -bf 2 -g 20 counter.mp4 -c:a flac -g 20 counter.mkv")
    ffmpeg(f"{CLIP} {H264} clip.mp4 -frames:v 1 still.png -frames:v 1 still.jpg -frames:v 1 other.bmp")


class Spans(RenderCase):
    def test_exact_to_the_frame_with_the_audio_in_step(self):
        files = (("counter.mp4", "span.mp4"), ("counter.mp4", "span.webm"),
                 ("counter.mkv", "span.mov"), ("counter.mkv", "span.mkv"))
        for (source, output), (start, first) in sweep(files, (("0.04", 1), ("0:00.8", 20), ("1,24", 31), ("1.25", 32))):
            with self.subTest(source=source, output=output, start=start):
                video, _ = self.render(source, output, SAME, "-y", "--start", start, "--end=2.2")
                self.assertEqual(counts(output), list(range(first, 55)))
                self.assertLess(times(video)[0], 0.04)
                self.assertAlmostEqual(lag_of_sound(output), 0, delta=0.025)
                self.assertAlmostEqual(len(sound(output)) / 8000, (55 - first) / 25, delta=0.11)

    def test_duration_counts_from_the_start(self):
        self.render("counter.mp4", "part.mp4", SAME, "-s", "1", "-t", "0.2")
        self.assertEqual(counts("part.mp4"), list(range(25, 30)))

    def test_effects_and_layers_keep_the_times_of_the_input(self):
        self.render("counter.mp4", "timed.mp4", BLACK + " start=2 end=2.08", "--start=1.92", "--end=2.16")
        self.assertEqual(counts("timed.mp4"), [48, 49, 0, 0, 52, 53])
        self.render("counter.mp4", "layer.mp4", BLACK + " ! maskmix second=@b", "--layer=b=counter.mkv",
                    "--start=2.8")
        self.assertEqual(counts("layer.mp4"), list(range(70, 75)))

    def test_a_trial_matches_the_full_render(self):
        effects = "frameblend duration=0.4"
        self.render("counter.mp4", "full.mp4", effects)
        self.render("counter.mp4", "trial.mp4", effects, "--start=2.4")
        self.assertEqual(counts("trial.mp4"), counts("full.mp4")[60:])
        self.assertLess(counts("trial.mp4")[0], 59)

    def test_a_picture_is_the_frame_at_the_start(self):
        for start, frame in ("1.2", 30), ("1.23", 30), ("2.99", 74):
            self.render("counter.mp4", "frame.png", SAME, "-y", "--start", start)
            self.assertEqual(counts("frame.png"), [frame])
        self.render("still.png", "late.png", BLACK + " start=1", "--start=2")
        self.assertEqual(set(pixels("late.png")), {0})

    def test_refusals(self):
        for output in "out.mp4", "out.png":
            self.refuse("ends before --start", "--start=9", "counter.mp4", output, SAME)
        self.refuse("later than --start", "--start=2", "--end=1", "counter.mp4", "out.mp4", SAME)
        self.refuse("not both", "--duration=2", "--end=1", "counter.mp4", "out.mp4", SAME)


class Alpha(RenderCase):
    @classmethod
    def setUpClass(cls):
        ffmpeg("-f lavfi -i color=0x00b140:size=97x65:rate=10:duration=2,format=yuv444p,"
               "drawbox=0:0:48:65:white:fill:enable=lt(t\\\\,1),drawbox=48:0:49:65:red:fill:enable=gte(t\\\\,1) "
               f"{SOUND} {H264} screen.mp4")

    def test_is_kept(self):
        for output, decoder in ("keyed.webm", "libvpx-vp9"), ("keyed.mov", "prores"):
            video, _ = self.render("screen.mp4", output, "key", "--alpha")
            self.assertEqual(times(video), times(probe("screen.mp4")["streams"][0]))

            def side(x):
                return ffmpeg(f"-c:v {decoder} -i {output} -vf format=rgba,crop=1:1:{x}:32 -f rawvideo -")

            self.assertLess(mean_error(side(24)[3::4], [255] * 10 + [0] * 10), 1)
            self.assertLess(mean_error(side(72)[3::4], [0] * 10 + [255] * 10), 1)
            self.assertLess(mean_error(side(72)[40:], [255, 0, 0, 255] * 10), 4)

    def test_flattening_is_said(self):
        for output in "flat.webm", "flat.mov":
            result = run("screen.mp4", output, "key")
            self.assertRegex(result.stderr, r"\Aglfx-render: transparency was flattened.*--alpha.*\n\Z")
            self.assertLess(max(pixels(output, "crop=32:32:60:0")), 4)
        self.refuse(".webm or a .mov", "--alpha", "screen.mp4", "out.mp4", "key")


class Batches(RenderCase):
    def test_goes_on_after_a_bad_file(self):
        Path("bad.mp4").write_text("This is no video.\n")
        result = run("still.png", "bad.mp4", "clip.mp4", "absent.jpg", "other.bmp", "new/folder/",
                     "blur radius=0 tint=0xffffff00")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"2 of 5 files failed:\n  bad.mp4: .+\n  absent.jpg: .+\n\Z")
        self.assertEqual(sorted(os.listdir("new/folder")), ["clip.mp4", "other.png", "still.png"])
        for name in os.listdir("new/folder"):
            expected = pixels("still.png", "format=rgb24,lutrgb=b=0")
            self.assertLess(mean_error(pixels(f"new/folder/{name}"), expected), 6)

    def test_a_fault_of_the_effects_is_told_once(self):
        alone = run("still.png", "typo.png", "blur radios=4")
        batch = run("still.png", "still.jpg", "clip.mp4", "typo/", "blur radios=4")
        self.assertIn("radios", alone.stderr)
        self.assertEqual((batch.returncode, batch.stderr), (1, alone.stderr))

    def test_gl_starts_once(self):
        def count_contexts(*inputs):
            result = run("-y", *inputs, "once/", SAME, env=os.environ | {"GST_DEBUG": "glcontext:4"})
            return result.returncode, result.stderr.count("GL_RENDERER")

        self.assertEqual(count_contexts("still.png", "still.jpg", "clip.mp4"), count_contexts("still.png"))
        self.assertGreater(count_contexts("still.png"), (0, 0))

    def test_shared_outputs_are_refused_first(self):
        os.mkdir("card")
        os.link("still.png", "card/STILL.png")
        self.refuse("would both become", "clip.mp4", "still.png", "card/STILL.png", "never/", SAME)
        self.assertFalse(Path("never").exists())

    def test_inputs_are_never_replaced(self):
        before = Path("still.png").read_bytes()
        self.assertIn("it is the input", run("-y", "still.png", "./", BLACK).stderr)
        self.assertEqual(Path("still.png").read_bytes(), before)


def complete(*words):
    """What Bash would offer for the last of the words."""
    script = ('source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
              '_glfx_render "$1" "${COMP_WORDS[-1]#[\\\']}" "${COMP_WORDS[-2]}"; printf "%s\\n" "${COMPREPLY[@]}"')
    command = ["bash", "-c", script, "-", SOURCE_DIR / "tools/render/completion.bash", "glfx-render", *words]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()


class Help(RenderCase):
    def test_every_effect_is_listed_with_defaults_and_an_example_that_run(self):
        names = [line.split()[0] for line in run("--list").stdout.splitlines()]
        pages = re.findall(r"glfx(\w+)", (SOURCE_DIR / "docs/elements.md").read_text())
        # The tests of the vision plugin have the analysers.
        names = [name for name in names if name not in ANALYSERS]
        self.assertEqual(set(names), set(pages) - {"bin"} - ANALYSERS)
        ffmpeg("-i still.png picture.png mask.png")
        for name in names:
            with self.subTest(name):
                text = run("--describe", name).stdout
                defaults = " ".join(re.findall(r"^  ([\w-]+=\S+)", text, re.MULTILINE))
                example = shlex.split(text.splitlines()[-1])[-1]
                layer = "--layer=person=still.png"
                if "roi=face" not in example:
                    self.assertEqual(run("-y", layer, "still.png", "example.png", example).stderr, "")
                idle = "" if name == "redact" else "enabled=false"
                result = run("-y", layer, "still.png", "defaults.png", f"grade ! {name} {defaults} {idle}")
                self.assertEqual(result.stderr, "")
        self.assertIn("radius=16 ", run("--describe", "blur").stdout)
        self.refuse("--list", "--describe", "blurr")

    @unittest.skipUnless(can_see(), "no glfxvision, models or portrait")
    def test_the_example_of_redact_hides_a_face(self):
        example = shlex.split(run("--describe", "redact").stdout.splitlines()[-1])[-1]
        self.assertIn("covered 1 face", run(str(PORTRAIT), "face.png", example).stderr)

    def test_help_names_guides_that_exist(self):
        pages = re.findall(r"\S+\.md", run("--help").stdout)
        self.assertIn("hide-people.md", pages)
        self.assertEqual([page for page in pages if not (SOURCE_DIR / "docs" / page).exists()], [])

    def test_shader_inputs(self):
        Path("it's.fs").write_text(
            '/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"},'
            '{"NAME": "level", "TYPE": "float", "DEFAULT": 0.2}]}*/\n'
            "void main () { gl_FragColor = vec4 (vec3 (level), 1.0); }\n")
        text = run("--describe", "it's.fs").stdout
        self.assertRegex(text, r"\n  level +float.*0\.2\n")
        self.render("still.png", "described.png", shlex.split(text.splitlines()[-1])[-1])
        self.assertEqual(set(pixels("described.png")), {51})
        Path("bad.frag").write_text("void main () {\n  nonsense;\n}\n")
        self.assertIn("bad.frag:2", run("--describe", "bad.frag").stderr)

    def test_the_manuals_have_the_options_of_help(self):
        def options(text):
            return set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", text.replace("\\-", "-")))

        expected = options(run("--help").stdout)
        for page in "docs/render.md", "tools/render/glfx-render.1":
            self.assertEqual(options((SOURCE_DIR / page).read_text()), expected, page)

    def test_completion(self):
        self.assertEqual(complete("--sta"), ["--start"])
        self.assertEqual(complete("--describe", "vign"), ["vignette"])
        self.assertEqual(complete("in.mp4", "out.mp4", "'grain ! pix"), ["grain ! pixelate"])
        self.assertEqual(complete("in.mp4", "out.mp4", "'grain ! blur rad"), ["grain ! blur radius="])

    def test_the_closing_line_names_the_renderer(self):
        terminal, stderr = pty.openpty()
        subprocess.run(["glfx-render", "clip.mp4", "named.mp4", SAME], stderr=stderr, check=True,
                       env=os.environ | {"LIBGL_ALWAYS_SOFTWARE": "1", "GALLIUM_DRIVER": "softpipe"})
        self.assertRegex(os.read(terminal, 4096), rb"10 frames in [\d.]+ s, drawn by softpipe\r\n\Z")
        os.close(terminal)
        os.close(stderr)


main()

"""The page of --review, driven in a headless Chromium as someone who checks a result would."""

import json
import os
import re
import shutil
import subprocess
import time
import unittest
from pathlib import Path

from support import PORTRAIT, RenderCase, can_see, ffmpeg, has_element, main, run

H264 = "-c:v libx264 -preset veryfast -crf 12 -pix_fmt yuv420p"
SIZE, N_FRAMES = (720, 400), 40
# A name that would do harm as HTML, in a shell or among the effects.
NASTY = "</script><img src=x onerror=alert(1)> $(touch owned) 'é\" #!%20".replace("/", "")


def face(index, frame):
    """From brow to chin, in the clip of three."""
    return 240 * index + 62 + frame // 2, 52, 69, 81


def plate(frame):
    return 60 + 10 * frame, 280 + frame, 120, 60


def part(picture, box):
    x, y, width, height = box
    return picture[y:y + height, x:x + width]


def frames(path, size=SIZE):
    import numpy
    shutil.copy(path, "plain" + Path(path).suffix)
    data = ffmpeg(f"-i plain{Path(path).suffix} -fps_mode passthrough -pix_fmt gray -f rawvideo -")
    return numpy.frombuffer(data, numpy.uint8).reshape(-1, size[1], size[0]).astype(int)


def read_data(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', Path(page).read_text())[1])


def setUpModule():
    if not can_see() or not has_element("glfxfollow") or not shutil.which("chromedriver"):
        raise unittest.SkipTest("no glfxvision, models, portrait or chromedriver")
    ffmpeg(f"-f lavfi -i color=gray:size=720x400:rate=20 -i {PORTRAIT} -filter_complex \"[1]split[p][q];"
           "[p]crop=256:256:96:0,scale=192:192,pad=240:192:0:0:gray,split=3,hstack=3[f];[q]crop=120:60:100:330[s];"
           "[0][f]overlay=x='floor(10*t+0.01)':format=yuv444[a];"
           "[a][s]overlay=x='60+round(200*t)':y='280+round(20*t)':format=yuv444\" "
           f"-frames:v {N_FRAMES} {H264} three.mp4")


class Page(RenderCase):
    def setUp(self):
        from selenium import webdriver
        from selenium.webdriver.chrome.service import Service
        self.downloads = Path(f"my \"{self._testMethodName}' files").absolute()
        self.downloads.mkdir()
        options = webdriver.ChromeOptions()
        for argument in "--headless=new", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1366,900":
            options.add_argument(argument)
        options.add_experimental_option("prefs", {
            "download.default_directory": str(self.downloads),
            "profile.default_content_setting_values.automatic_downloads": 1})
        os.environ["no_proxy"] = "*"
        self.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.addCleanup(self.browser.quit)

    def tearDown(self):
        self.assertEqual([line for line in self.browser.get_log("browser") if line["level"] == "SEVERE"], [])

    def find(self, selector):
        return self.browser.find_elements("css selector", selector)

    def wait_for(self, condition):
        for _ in range(600):
            if self.browser.execute_script(f"return {condition}") if isinstance(condition, str) else condition():
                return
            time.sleep(0.05)
        self.fail(f"never: {condition}")

    def review(self, *arguments):
        result = run("-y", "--review=page.html", *arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stderr, r"open 'page.html'.* what was hidden, so do not publish \w+\n\Z")
        self.browser.get(Path("page.html").absolute().as_uri())
        self.assertIn("unhidden", self.find("header")[0].text)

    def press(self, keys):
        self.find("body")[0].send_keys(keys)
        self.wait_for("(video => video.readyState > 1 && !video.seeking)(document.querySelector('video'))")

    def drag(self, canvas, box, width):
        from selenium.webdriver.common.actions.action_builder import ActionBuilder
        rect = self.browser.execute_script(
            "arguments[0].scrollIntoView(); return arguments[0].getBoundingClientRect()", canvas)
        scale, actions = rect["width"] / width, ActionBuilder(self.browser)
        x, y = rect["x"] + box[0] * scale, rect["y"] + box[1] * scale
        actions.pointer_action.move_to_location(round(x), round(y)).pointer_down()
        actions.pointer_action.move_to_location(round(x + box[2] * scale), round(y + box[3] * scale)).pointer_up()
        actions.perform()

    def save_and_run(self, n_files=1):
        """With no models, so that no detector can run."""
        (field,) = self.find("#downloads")
        field.clear()
        field.send_keys(str(self.downloads))
        self.find("#save")[0].click()
        self.wait_for(lambda: len(list(self.downloads.glob("*.csv"))) == n_files)
        result = subprocess.run(["bash", "-c", self.find("#command")[0].get_attribute("textContent")], cwd="/",
                                env=os.environ | {"GLFX_MODEL_PATH": "/none"}, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stderr)

    def show_frame(self):
        """What the player shows, as the camera saw it."""
        import io
        import numpy
        from PIL import Image
        shot = Image.open(io.BytesIO(self.find("video")[0].screenshot_as_png))
        return numpy.asarray(shot.convert("L").resize(SIZE), int)

    def test_one_face_is_spared_and_a_plate_is_followed(self):
        from selenium.webdriver.common.keys import Keys
        shutil.copy("three.mp4", f"{NASTY}.mp4")
        self.review("--lossless", f"{NASTY}.mp4", f"{NASTY}.mkv", "faces threshold=0.6 ! redact roi=face")
        self.assertEqual(self.find("h1")[0].text, f"{NASTY}.mp4")
        self.assertFalse(Path("page-copy.mp4").exists())
        self.assertEqual([len(card.find_elements("tag name", "img")) for card in self.find("#tracks .card")], [3] * 3)

        given = frames("three.mp4")
        self.press(Keys.SHIFT + Keys.ARROW_RIGHT)
        self.press(Keys.ARROW_LEFT * 3 + Keys.ARROW_RIGHT)
        self.assertIn("frame 19 of 40", self.find("#clock")[0].text)
        self.wait_for(lambda: abs(given[:, 270:] - self.show_frame()[270:]).mean((1, 2)).argmin() == 18)

        (canvas,) = self.find(".stage canvas")
        self.drag(canvas, (340, 90, 0, 0), SIZE[0])
        self.press("v")
        self.drag(canvas, plate(18), SIZE[0])
        self.find("[name=follow]")[0].click()
        for loss in "", "localStorage.clear()":
            self.browser.execute_script(loss)
            self.browser.refresh()
            self.assertEqual([box.is_selected() for box in self.find("[name=follow], [name=visible]")].count(True), 2)
        self.save_and_run()

        self.assertFalse(Path("owned").exists())
        for number, (made, original) in enumerate(zip(frames(f"{NASTY}.mkv"), given, strict=True)):
            x, y, width, height = plate(number)
            for box in face(0, number), face(2, number), (x + 2, y + 2, width - 4, height - 4):
                self.assertEqual(part(made, box).max(), 0, f"frame {number}")
            for box in face(1, number), (0, 235, 720, 20), (0, 256, x - 30, 144):
                self.assertTrue((part(made, box) == part(original, box)).all(), f"frame {number}")

    def test_a_part_of_a_file_that_no_browser_plays_and_a_fixed_box_in_an_oval(self):
        from selenium.webdriver.common.keys import Keys
        ffmpeg("-i three.mp4 -c:v mpeg4 -q:v 2 three.avi")
        self.review("-s", "0.5", "-e", "1.5", "--lossless", "three.avi", "out.mkv", "redact roi=face style=oval")
        given = frames("three.avi")
        self.press(Keys.ARROW_RIGHT * 5)
        self.wait_for(lambda: abs(given[:, 270:] - self.show_frame()[270:]).mean((1, 2)).argmin() == 15)
        self.drag(self.find(".stage canvas")[0], (200, 290, 150, 70), SIZE[0])
        self.press(Keys.ARROW_RIGHT * 2)
        self.browser.find_element("xpath", "//button[.='End here']").click()
        self.save_and_run()
        Path("page-copy.mp4").unlink()

        steps = abs(frames("out.mkv")[:, 292:358, 203:348] - frames("out.mkv")[:, 292:358, 202:347]).max((1, 2))
        self.assertEqual([number for number in range(10) if steps[number] < 12], [5, 6, 7])

    def test_it_plays_and_shows_the_result(self):
        self.review("three.mp4", "out.mp4", "redact roi=face")
        self.press(" ")
        self.wait_for(lambda: "frame 40 of" in self.find("#clock")[0].text)
        self.find("#result")[0].click()
        self.wait_for(lambda: part(self.show_frame(), face(1, 39)).max() < 20 < self.show_frame()[250, 5])

    def test_photographs_make_a_contact_sheet(self):
        for number, name in enumerate(["a.png", "b.png", f"{NASTY}.png"]):
            ffmpeg(f"-i three.mp4 -vf select=eq(n\\\\,{number}) -frames:v 1 -pix_fmt rgb24 one.png")
            Path("one.png").rename(name)
        self.review("a.png", "b.png", f"{NASTY}.png", "hidden/", "redact roi=face ! fit width=360")
        self.assertEqual([title.text for title in self.find("h2")], ["a.png", "b.png", f"{NASTY}.png"])
        untouched = Path("hidden/b.png").stat().st_ino
        for switch in self.find("section:first-of-type [name=visible]"):
            switch.click()
        self.drag(self.find("#sheet canvas")[2], plate(2), SIZE[0])
        self.save_and_run()

        spared, added = (frames(f"hidden/{name}.png", (360, 200))[0] for name in ("a", NASTY))
        for index in range(3):
            box = [number // 2 for number in face(index, 0)]
            self.assertEqual((part(spared, box).mean() > 80, part(added, box).max()), (True, 0))
        self.assertEqual(part(added, (44, 145, 52, 22)).max(), 0)
        self.assertEqual(Path("hidden/b.png").stat().st_ino, untouched)

        for switch in self.find("section:first-of-type [name=visible]"):
            switch.send_keys(" ")
        for old in self.downloads.iterdir():
            old.unlink()
        self.save_and_run(2)
        self.assertEqual(part(frames("hidden/a.png", (360, 200))[0], [n // 2 for n in face(1, 0)]).max(), 0)

    def test_an_hour_with_two_thousand_tracks(self):
        from selenium.webdriver import ActionChains
        self.review("-t", "0.2", "three.mp4", "out.mp4", "redact roi=face")
        ffmpeg("-f lavfi -i color=gray:size=72x40:rate=1:duration=3600 -preset ultrafast -pix_fmt yuv420p hour.mp4")
        data = read_data("page.html")
        (file,) = data["files"]
        times = [round(number * 10000 / 30) for number in range(108001)]
        tracks = [file["tracks"][0] | {"rows": [[times[53 * i + 9 * k], 3000 * k, 900, 8000, 9000] for k in range(20)]}
                  for i in range(2000)]
        file |= {"link": "hour.mp4", "times": times, "tracks": tracks,
                 "moments": [[i % 4, times[215 * i], times[215 * i + 20], 0, 0, 5000, 5000] for i in range(500)]}
        Path("hour.html").write_text(re.sub(r'(?<=type="application/json">).*?(?=</script>)',
                                            lambda _: json.dumps(data), Path("page.html").read_text(), count=1))
        self.browser.get(Path("hour.html").absolute().as_uri())
        self.assertEqual(len(self.find("#tracks .card")), 2000)
        ActionChains(self.browser).move_to_element(self.find("#timeline")[0]).click().perform()
        self.assertRegex(self.find("#clock")[0].text, r"^(29:5|30:0)")
        self.press("n")
        self.assertEqual((int(re.search(r"frame (\d+)", self.find("#clock")[0].text)[1]) - 1) % 215, 0)
        self.assertTrue(self.browser.execute_script("return document.body.scrollHeight <= innerHeight"))


class Findings(RenderCase):
    def list_moments(self, source, effects):
        self.assertEqual(run("-y", "--review=m.html", source, "m.mp4", effects).returncode, 0)
        return [(kind, round(start / 1e4, 1), round(end / 1e4, 1))
                for kind, start, end, *_ in read_data("m.html")["files"][0]["moments"]]

    def test_each_kind_of_moment(self):
        ffmpeg(f"-loop 1 -r 10 -t 2 -i {PORTRAIT} -vf scale=256:256 {H264} plain.mp4")
        self.assertEqual(self.list_moments("plain.mp4", "redact roi=face"), [])
        self.assertEqual(self.list_moments("plain.mp4", "faces threshold=0.99 ! redact roi=face")[0][:2], (0, 0))
        ffmpeg(f"-loop 1 -r 15 -t 4 -i {PORTRAIT} -vf \"drawbox=150:40:150:160:0x806040:fill:enable='between(n,15,44)',"
               f"pad=900:700:190:188:gray,scale=450:350\" {H264} turns.mp4")
        moments = self.list_moments("turns.mp4", "redact roi=face")
        self.assertEqual([moment for moment in moments if moment[0] > 0], [(1, 1, 1.5), (3, 1.5, 2.5), (1, 2.5, 3)])
        self.assertEqual(self.list_moments("turns.mp4", "follow box=175,120,60,70 ! redact roi=followed"), [(2, 1, 3)])

    def test_what_cannot_be_reviewed_is_refused_before_any_work(self):
        Path("b.csv").write_text("start,end,x,y,width,height\n0,1,5,5,20,20\n")
        Path("old.html").write_text("mine")
        self.refuse("exists", "--review=old.html", "three.mp4", "o.mp4", "redact roi=face")
        self.refuse(".html", "--review", "three.mp4", "three.mp4", "o.mp4", "redact roi=face")
        self.refuse("needs an effect with roi", "--review=p.html", "three.mp4", "o.mp4", "blur")
        self.refuse("no photograph", "--review=p.html", "three.mp4", "o/", "redact roi=face")
        self.refuse("outside", "--review=o/p.html", str(PORTRAIT), "o/", "redact roi=face")
        self.refuse("writes CSV", "--save-boxes=b.mp4", "three.mp4", "o.mp4", "redact roi=face")
        self.refuse("needs the name", "--review=p.html", "three.mp4", "p-copy.mp4", "redact roi=face")
        for effects in "redact roi=face box-file=b.csv", "group effects='redact roi=face'":
            self.refuse("cannot correct", "--review=p.html", "three.mp4", "o.mp4", effects)


main(["glfxfaces"], modules=["numpy", "PIL", "selenium"])

"""How well `background image=` cuts a person out, on composites with a known matte."""

import unittest

from support import RenderCase, can_see, ffmpeg, main


def read(path):
    import numpy
    from PIL import Image
    return numpy.array(Image.open(path).convert("RGB"), float)


def write(path, picture, noise=0):
    from composite import add_noise
    from PIL import Image
    Image.fromarray(add_noise(picture, noise)).save(path)


@unittest.skipUnless(can_see(), "no glfxvision, models or portrait")
class Matte(RenderCase):
    def measure_kept(self, source, matte):
        """How much of the person stays, and of the room. A pixel stays as far as the new background is not in it."""
        for colour in "black", "white":
            ffmpeg(f"-f lavfi -i color={colour}:size=64x64 -frames:v 1 {colour}.png")
            self.render(source, f"on-{colour}.png", f"background image={colour}.png", "-y")
        alpha = 1 - (read("on-white.png") - read("on-black.png")).mean(2) / 255
        return alpha[matte[..., 0] > 0.99].mean(), alpha[matte[..., 0] < 0.01].mean()

    def test_a_small_person_and_a_dark_one_stay(self):
        from composite import cut_out, lay_on, make_room
        for room, height, left, light, noise in (("pale", 240, 800, 1, 2), ("dusk.jpg", 240, 60, 1, 2),
                                                 ("blue", 680, 150, 0.12, 5), ("pale", 600, 300, 0.12, 5)):
            with self.subTest(f"{room}, {height} pixels, {light} of the light"):
                picture, matte = lay_on(make_room(room), cut_out(height), left)
                write("in.png", light * picture, noise)
                person, rest = self.measure_kept("in.png", matte)
                self.assertGreater(person, 0.85)
                self.assertLess(rest, 0.03)

    def test_a_small_person_is_found_again_after_a_cut_and_followed(self):
        from composite import cut_out, lay_on, make_room
        room, person = make_room("pale"), cut_out(240)
        scenes = [lay_on(room, person, left) for left in (*range(800, 700, -12), *range(100, 200, 12))]
        for number, (picture, _) in enumerate(scenes):
            write(f"{number}.png", picture, 2)
        ffmpeg("-r 30 -i %d.png -pix_fmt yuv420p -preset ultrafast -crf 14 moves.mp4")
        ffmpeg("-f lavfi -i color=0x00ff00:size=64x64 -frames:v 1 green.png")
        self.render("moves.mp4", "out.mp4", "background image=green.png", "-y")
        ffmpeg("-i out.mp4 -start_number 0 out-%d.png")
        for number, (_, matte) in enumerate(scenes):
            made = read(f"out-{number}.png")
            stays = made[..., 1] - made[..., 0] < 128
            self.assertGreater(stays[matte[..., 0] > 0.99].mean(), 0.85, number)
            self.assertLess(stays[matte[..., 0] < 0.01].mean(), 0.03, number)

    def test_the_edge_is_finer_than_the_masks(self):
        """0.2.0 mixed by a smoothstep of the mask from 0.35 to 0.75."""
        import numpy
        from composite import cut_out, find_edge, lay_on, make_room
        errors = numpy.zeros(2)
        ffmpeg("-f lavfi -i color=white:size=64x64 -frames:v 1 white.png")
        for room, height in ("pale", 680), ("blue", 600), ("dusk.jpg", 720):
            person = cut_out(height)
            picture, matte = lay_on(make_room(room), person, 150)
            write("in.png", picture, 2)
            self.render("in.png", "mask.png", "grade tint=#000000 ! maskmix second=white.png mask=@person", "-y")
            ramp = ((read("mask.png") / 255 - 0.35) / 0.4).clip(0, 1)
            for colour in (20, 26, 51), (242, 242, 230):
                behind = numpy.full(picture.shape, colour, float)
                write("behind.png", behind)
                self.render("in.png", "out.png", "background image=behind.png", "-y")
                coarse = behind + ramp * ramp * (3 - 2 * ramp) * (read("in.png") - behind)
                errors += [abs(made - lay_on(behind, person, 150)[0])[find_edge(matte)].mean()
                           for made in (read("out.png"), coarse)]
        self.assertLess(errors[0], 2 / 3 * errors[1])


main(["glfxperson"], modules=["numpy", "PIL"])

#!/usr/bin/env python3
"""Hides what its own detector finds, and prints glfxbin's counters once a second.

    box-service.py SOURCE SINK

Both are pieces of a launch line, such as "v4l2src" and "autovideosink".
"""

import signal
import sys
import traceback
from collections.abc import Iterator
from typing import NamedTuple

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstVideo", "1.0")
from gi.repository import GLib, Gst, GstVideo

WHOLE_FRAME = "0,0,100%,100%"
COUNTERS = "frames", "frames-with-boxes", "frames-in-doubt"
IS_BRIGHT = bytes(luma > 200 for luma in range(256))
MARGIN = 4


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


def find_boxes(rows: list[bytes]) -> Iterator[Box]:
    """Put your detector here. This one boxes whatever is nearly white in these rows of luma."""
    bright = {y: flags for y, row in enumerate(rows) if 1 in (flags := row.translate(IS_BRIGHT))}
    if bright:
        left = min(flags.index(1) for flags in bright.values()) - MARGIN
        right = max(flags.rindex(1) for flags in bright.values()) + 1 + MARGIN
        top, bottom = min(bright) - MARGIN, max(bright) + 1 + MARGIN
        yield Box(left, top, right - left, bottom - top)


def read_luma(buffer: Gst.Buffer, caps: Gst.Caps) -> list[bytes]:
    # A buffer whose rows are padded says so in a meta.
    layout = GstVideo.buffer_get_video_meta(buffer) or GstVideo.VideoInfo.new_from_caps(caps)
    data = buffer.extract_dup(layout.offset[0], layout.stride[0] * layout.height)
    return [data[start : start + layout.width] for start in range(0, len(data), layout.stride[0])]


def give_boxes(pad: Gst.Pad, info: Gst.PadProbeInfo, effect: Gst.Element) -> Gst.PadProbeReturn:
    try:
        boxes = find_boxes(read_luma(info.get_buffer(), pad.get_current_caps()))
        effect.props.box = ";".join(f"{x},{y},{width},{height}" for x, y, width, height in boxes)
    except Exception:
        # Otherwise this frame would get the boxes of the one before it.
        effect.props.box = WHOLE_FRAME
        traceback.print_exc()
    return Gst.PadProbeReturn.OK


class Service:
    def __init__(self, source: str, sink: str) -> None:
        self.pipeline = Gst.parse_launch(
            f'{source} ! videoconvert ! video/x-raw,format=I420 ! glfxbin name=fx effects="redact name=hide" ! {sink}')
        self.fx = self.pipeline.get_by_name("fx")
        self.fx.get_static_pad("sink").add_probe(Gst.PadProbeType.BUFFER, give_boxes, self.fx.get_by_name("hide"))
        self.loop = GLib.MainLoop()
        self.frames = 0
        self.error: str | None = None

    def print_stats(self) -> int:
        """Returns the number of frames so far."""
        stats = self.fx.props.stats
        print(*(f"{name}={stats.get_value(name)}" for name in COUNTERS), flush=True)
        return int(stats.get_value("frames"))

    def watch_stats(self) -> bool:
        before, self.frames = self.frames, self.print_stats()
        if self.frames == before:
            print("No frame in the last second", file=sys.stderr)
        return True

    def on_message(self, bus: Gst.Bus, message: Gst.Message) -> bool:
        if message.type == Gst.MessageType.WARNING:
            print(message.parse_warning()[0].message, file=sys.stderr)
        elif message.type == Gst.MessageType.ERROR:
            self.error = self.error or message.parse_error()[0].message
        if message.type in (Gst.MessageType.ERROR, Gst.MessageType.EOS):
            self.loop.quit()
        return True

    def finish(self) -> bool:
        """Lets a muxer complete its file. A second signal ends the process at once."""
        self.pipeline.send_event(Gst.Event.new_eos())
        return False

    def run(self) -> None:
        self.pipeline.get_bus().add_watch(GLib.PRIORITY_DEFAULT, self.on_message)
        GLib.timeout_add_seconds(1, self.watch_stats)
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, signal.SIG_DFL)
            GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, number, self.finish)
        self.pipeline.set_state(Gst.State.PLAYING)
        self.loop.run()
        self.print_stats()
        self.pipeline.set_state(Gst.State.NULL)


def main() -> str | None:
    if len(sys.argv) != 3:
        return "Usage: box-service.py SOURCE SINK"
    Gst.init(None)
    try:
        service = Service(sys.argv[1], sys.argv[2])
    except GLib.Error as error:
        return str(error.message)
    service.run()
    return service.error


if __name__ == "__main__":
    sys.exit(main())

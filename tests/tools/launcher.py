"""Runs the launch lines on its standard input in turn, and prints what became of each as JSON.

They share one process and one GL context, as starting either takes longer than a short pipeline.
"""

import json
import os
import signal
import sys

import gi

gi.require_version("Gst", "1.0")
from gi.repository import GLib, Gst

PATIENCE = 10 * Gst.SECOND


def first_pixel(sample):
    converter = Gst.parse_launch("appsrc name=in ! videoconvert ! video/x-raw,format=RGB ! appsink name=out")
    converter.set_state(Gst.State.PLAYING)
    # GL memory downloads itself when it is mapped.
    caps = Gst.Caps.from_string(sample.get_caps().get_structure(0).to_string())
    converter.get_by_name("in").emit("push-sample", Gst.Sample.new(sample.get_buffer(), caps, None, None))
    converted = converter.get_by_name("out").emit("try-pull-preroll", PATIENCE)
    converter.set_state(Gst.State.NULL)
    return converted and list(converted.get_buffer().extract_dup(0, 3))


def run(line, contexts):
    try:
        pipeline = Gst.parse_launch_full(line, None, Gst.ParseFlags.FATAL_ERRORS)
    except GLib.Error as error:
        return {"fault": error.message}
    for context in contexts:
        pipeline.set_context(context)
    failed = pipeline.set_state(Gst.State.PLAYING) == Gst.StateChangeReturn.FAILURE
    end = pipeline.get_bus().timed_pop_filtered(0 if failed else PATIENCE, Gst.MessageType.EOS | Gst.MessageType.ERROR)
    sink = pipeline.get_by_name("sink")
    result = {"frames": sink.props.stats.get_value("rendered")}
    sizes = {(caps.get_structure(0).get_value("width"), caps.get_structure(0).get_value("height"))
             for pad in pipeline.get_by_name("fx").pads if (caps := pad.get_current_caps())}
    result["scales"] = len(sizes) > 1
    if not end or end.type == Gst.MessageType.ERROR:
        result = {"fault": str(end.parse_error()) if end else "it neither ended nor failed"}
    elif sink.props.last_sample:
        result["colour"] = first_pixel(sink.props.last_sample)
    pipeline.set_state(Gst.State.NULL)
    return result


def main():
    # Some stock elements print, which must not come between the results.
    results = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    Gst.init(None)
    keeper = Gst.parse_launch("gltestsrc ! glfxblur name=fx ! fakesink")
    keeper.set_state(Gst.State.PAUSED)
    keeper.get_state(PATIENCE)
    for line in sys.stdin:
        # A pipeline that hangs as it stops must end the process.
        signal.alarm(60)
        print(json.dumps(run(line, [keeper.get_context("gst.gl.GLDisplay")])), file=results, flush=True)
        signal.alarm(0)
    keeper.set_state(Gst.State.NULL)


main()

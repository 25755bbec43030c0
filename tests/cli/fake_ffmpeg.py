"""Stands in for ffmpeg where none is installed. Its videos are raw RGBA frames of 4 x 2 px at 25 a second."""

import sys
from pathlib import Path

arguments = sys.argv[1:]
files = [Path(argument.removeprefix("file:")) for argument in arguments if argument.startswith("file:")]
if "yuv4mpegpipe" in arguments:
    print("YUV4MPEG2 W4 H2 F25:1 Ip A0:0 Cmono")
elif arguments[-1] == "pipe:1":
    sys.stdout.buffer.write(files[0].read_bytes())
elif "-refuse" in arguments:
    files[-1].write_text("half")
    sys.exit("no such encoder")
else:
    files[-1].write_bytes(sys.stdin.buffer.read())

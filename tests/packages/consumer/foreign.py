"""The main job through the C library, loaded by a language that never sees its headers."""

import sys
from ctypes import CDLL, Structure, byref, c_size_t, c_uint32, c_uint64, sizeof


class Handle(Structure):
    _fields_ = (("id", c_uint64),)


class SnapshotOptions(Structure):
    _fields_ = (("struct_size", c_size_t), ("width_px", c_uint32), ("height_px", c_uint32))


druse = CDLL(sys.argv[1])
device, renderer, document = Handle(), Handle(), Handle()
options = SnapshotOptions(sizeof(SnapshotOptions), 400)
sys.exit(
    druse.druse_device_create(None, byref(device))
    or druse.druse_renderer_create(device, None, byref(renderer))
    or druse.druse_document_load(b"map.svg", None, byref(document))
    or druse.druse_snapshot_save_png(renderer, document, byref(options), b"map.png")
)

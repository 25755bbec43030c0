import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from using import ENVIRONMENT, ROOT, assert_draws_the_map, loaded_libraries, run

# The driver is the host's, and the environment's lavapipe stands in for it.
DRIVERS = {"VK_ADD_DRIVER_FILES": os.pathsep.join(map(str, ENVIRONMENT.glob("share/vulkan/icd.d/*.json")))}
RENDER = ["render", "map.svg", "-w", "400", "-o", "map.png"]


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    run(ROOT / "dev", "bundle")
    run("tar", "--extract", "--file", ROOT / "build/druse.tar.xz", cwd=folder)
    return folder / "druse"


def font_settings_loaded(bundle, **variables):
    """Draw, which must print no error, and return the files of settings that Fontconfig applied."""
    environment = {"HOME": str(Path.cwd()), "FC_DEBUG": "1024", **DRIVERS, **variables}
    result = subprocess.run([bundle / "bin/druse", *RENDER], env=environment, capture_output=True, text=True)
    # Fontconfig echoes the variable that makes it list them.
    assert (result.returncode, result.stderr) == (0, "FC_DEBUG=1024\n")
    return [Path(file) for file in re.findall(r"Loading config file from (\S+) done", result.stdout)]


def test_the_bundle_draws_with_no_library_of_the_environment(bundle):
    program = bundle / "bin/druse"
    libraries = loaded_libraries(program)
    assert bundle / "lib/libwgpu_native.so" in libraries
    assert not [path for path in libraries if path.is_relative_to(ENVIRONMENT) or path.is_relative_to(ROOT)]
    assert_draws_the_map(program, *RENDER, **DRIVERS)


def test_the_bundle_decodes_avif_without_the_av1_encoders(bundle):
    libraries = {path.name.split(".")[0] for path in loaded_libraries(bundle / "bin/druse")}
    assert "libdav1d" in libraries
    assert not libraries & {"libaom", "librav1e", "libSvtAv1Enc"}
    assert all((bundle / "licenses" / name / "SPDX").is_file() for name in ("libavif16", "dav1d", "lcms2"))
    image = ROOT / "fuzz/findings/image/seed-alpha.avif"
    subprocess.run([bundle / "bin/druse", "fx", image, "-o", "avif.png"], env=DRIVERS, check=True)
    assert Image.open("avif.png").getpixel((0, 0)) == pytest.approx((200, 80, 70, 128), abs=2)


def test_font_rules_are_the_bundles_and_the_hosts(bundle):
    loaded = font_settings_loaded(bundle)
    assert bundle / "share/druse/druse-conf.d/30-metric-aliases.conf" in loaded
    assert {file.name for file in Path("/etc/fonts/conf.d").glob("[0-9]*.conf")} <= {
        file.name for file in loaded
    }


def test_the_bundle_is_quiet_on_a_machine_with_no_fontconfig(bundle, tmp_path):
    # Fontconfig takes this folder, which holds only the bundle's settings, for the whole file system.
    machine = tmp_path / "machine"
    shutil.copytree(bundle / "share", machine / bundle.relative_to("/") / "share")
    loaded = font_settings_loaded(bundle, FONTCONFIG_SYSROOT=str(machine))
    assert "30-metric-aliases.conf" in [file.name for file in loaded]

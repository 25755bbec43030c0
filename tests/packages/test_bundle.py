import os

from using import ENVIRONMENT, ROOT, assert_draws_the_map, loaded_libraries, run


def test_the_bundle_draws_with_no_library_of_the_environment(tmp_path):
    run(ROOT / "dev", "bundle")
    run("tar", "--extract", "--file", ROOT / "build/druse.tar.xz")
    program = tmp_path / "druse/bin/druse"
    libraries = loaded_libraries(program)
    assert tmp_path / "druse/lib/libwgpu_native.so" in libraries
    assert not [path for path in libraries if path.is_relative_to(ENVIRONMENT) or path.is_relative_to(ROOT)]

    # The driver is the host's, and the environment's lavapipe stands in for it.
    drivers = os.pathsep.join(map(str, ENVIRONMENT.glob("share/vulkan/icd.d/*.json")))
    assert_draws_the_map(
        program, "render", "map.svg", "-w", 400, "-o", "map.png", VK_ADD_DRIVER_FILES=drivers
    )

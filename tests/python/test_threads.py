"""The GIL, misuse from threads, orders of destruction, signals, fork and exit."""

import itertools
import os
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import druse
import pytest
from drawings import BLUE, HALF, RED, markup, pixel, run_code
from druse import effects


def test_other_threads_run_while_one_loads_and_while_one_draws(tmp_path):
    """Each call can end only after this thread has acted in the middle of it."""
    document = druse.parse(markup("", 'width="1000000" height="1000000"'))
    deadline, renderer = druse.Deadline(600), druse.Renderer()
    drawn_before = druse.parse(HALF)
    drawn_before.render(renderer=renderer)
    with ThreadPoolExecutor(1) as pool:
        os.mkfifo(tmp_path / "pipe.svg")
        loading = pool.submit(druse.load, tmp_path / "pipe.svg")
        (tmp_path / "pipe.svg").write_text(HALF)
        assert loading.result().size == (40, 20)

        out = tmp_path / "out"
        out.mkdir()
        drawing = pool.submit(
            document.render_to_file,
            out / "endless.png",
            max_pixels=10**12,
            timeout=deadline,
            renderer=renderer,
        )
        while not any(out.iterdir()) and not drawing.done():
            os.sched_yield()
        # These need no turn at the renderer, or leave their work for the end of the present one.
        drawn_before.find("#left")["fill"] = "blue"
        assert pixel(drawn_before.render(), 0, 0) == BLUE
        del drawn_before
        with pytest.raises(druse.LimitError):
            druse.parse(HALF).render(timeout=0.01, renderer=renderer)
        deadline.cancel()
        with pytest.raises(druse.CancelledError):
            drawing.result()
    assert not any(out.iterdir())


def test_threads_share_replace_and_drop_everything_and_every_picture_is_whole():
    renderers = [druse.Renderer(), druse.Renderer(backend="tile"), None]
    targets = [druse.Target(size=(40, 20), renderer=renderers[0])]
    documents = [druse.parse(HALF), druse.parse(HALF)]
    chains = [effects.Chain("opacity(1)", size=(40, 20))]
    start = threading.Barrier(4)

    def misuse(seed):
        choose = random.Random(seed).choice
        start.wait()
        for _ in range(40):
            document = choose(documents)
            left = document.find("#left")
            left["fill"] = choose(["red", "blue"])
            document.root.insert('<circle cx="30" cy="10" r="5"/>').remove()
            image = chains[0].apply(document.render(renderer=choose(renderers)))
            assert pixel(image, 0, 0) == pixel(image, 19, 19) in (RED, BLUE)
            document.draw(target := targets[0])
            assert pixel(target.read(), 0, 0) in (RED, BLUE)
            documents[choose([0, 1])] = choose([document, druse.parse(HALF)])
        renderers[:2] = None, None
        targets[0] = druse.Target(size=(40, 20))
        chains[0] = effects.Chain(size=(40, 20))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(misuse, range(4)))


@pytest.mark.parametrize("backend", ["auto", "tile"])
def test_objects_can_be_dropped_in_any_order(backend):
    for order in itertools.permutations(["document", "renderer", "chain"]):
        held = {"renderer": druse.Renderer(backend=backend), "document": druse.parse(HALF)}
        held["chain"] = effects.Chain(size=(40, 20), renderer=held["renderer"])
        image = held["document"].render(renderer=held["renderer"])
        for name in order:
            del held[name]
            if "chain" in held:
                assert pixel(held["chain"].apply(image), 0, 0) == RED
            if "document" in held:
                assert pixel(held["document"].render(renderer=held.get("renderer")), 0, 0) == RED


def test_ctrl_c_ends_a_long_call_and_the_exit_ends_those_of_daemon_threads():
    result = run_code("""
        import contextlib, signal, threading
        document = druse.parse(HALF)
        document.render()
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            document.profile(width=4000, seconds=10_000)
        except KeyboardInterrupt:
            print(document.render().pixels[0, 0])

        drawn = threading.Semaphore(0)
        def draw():
            while True:
                druse.parse(HALF).render(zoom=10)
                drawn.release()
        for _ in range(3):
            threading.Thread(target=draw, daemon=True).start()
        for _ in range(3):
            drawn.acquire()
        """)
    assert (result.stdout, result.stderr) == ("[255   0   0 255]\n", "")


def test_a_forked_process_draws_its_parents_document_but_refuses_its_gpu():
    result = run_code("""
        import multiprocessing, sys
        document, renderer = druse.parse(HALF), druse.Renderer(backend="tile")
        document.render(renderer=renderer)

        def draw():
            print(document.render().pixels[0, 0])
            try:
                document.render(renderer=renderer)
            except druse.ArgumentError as error:
                print(error)

        child = multiprocessing.get_context("fork").Process(target=draw)
        child.start()
        child.join()
        sys.exit(child.exitcode or document.render().width != 40)
        """)
    assert result.stdout.startswith("[255   0   0 255]\n")
    assert "after fork()" in result.stdout


def test_forked_workers_go_on_with_their_parents_renderer_and_target():
    result = run_code("""
        import multiprocessing
        document, renderer = druse.parse(HALF), druse.Renderer(threads=3)
        target = druse.Target(size=(800, 400), renderer=renderer)
        document.draw(target)
        document.render(width=800)

        def draw(fill):
            document.find("#left")["fill"] = fill
            document.draw(target)
            pictures = target, document.render(width=800), druse.parse(HALF).render(renderer=renderer)
            return [picture.pixels[0, 0, :3].tolist() for picture in pictures]

        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(draw, ["lime", "blue"]), target.pixels[0, 0].tolist())
        """)
    red, lime, blue = RED[:3], [0, 255, 0], BLUE[:3]
    assert result.stdout == f"{[[lime, lime, red], [blue, blue, red]]} {RED}\n"

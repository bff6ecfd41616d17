"""Holds the links to other people's programs: python-osc, and ActiveMQ with stomp.py.

REFLEXA names the binary. All of it stays on the loopback address.
"""

import os
import queue
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import unquote_plus

import stomp

REFLEXA = os.path.abspath(os.environ["REFLEXA"])
ROOT = Path(__file__).resolve().parent.parent
ACTIVEMQ = "/usr/share/activemq"


def free_port(kind):
    with socket.socket(socket.AF_INET, kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def start(folder, arguments):
    return subprocess.Popen([REFLEXA, "run", *arguments.split()], cwd=folder, stderr=subprocess.PIPE, text=True)


def wait_for(run, words):
    return next(line for line in run.stderr if words in line).strip()


def test_the_example_client_steers_a_hall_and_the_replay_is_identical(tmp_path):
    back = free_port(socket.SOCK_DGRAM)
    links = f"--osc-in 0 --osc-out 127.0.0.1:{back} --record run.jsonl"
    live = start(tmp_path, f"lib:audience/hall --duration 60 --every 0.5 {links} -o live.csv --events live.jsonl")
    try:
        port = wait_for(live, "listening on").rsplit(":", 1)[1]
        client = [sys.executable, ROOT / "examples/steer.py", "--send", port, "--listen", str(back), "--pause", "2"]
        printed = subprocess.run(client, check=True, capture_output=True, text=True).stdout
    finally:
        live.send_signal(signal.SIGINT)
    assert "6 passed, 0 dropped, 0 refused" in live.communicate()[1]
    assert "ada startle" in printed and "ada's engagement is" in printed

    assert start(tmp_path, "--replay run.jsonl -o again.csv --events again.jsonl").wait() == 0
    for ending in ["csv", "jsonl"]:
        assert (tmp_path / f"live.{ending}").read_bytes() == (tmp_path / f"again.{ending}").read_bytes()


class Subscriber(stomp.ConnectionListener):
    """Listens as SmartBody does."""

    def __init__(self, port):
        self.frames = queue.Queue()
        connection = stomp.Connection([("127.0.0.1", port)], reconnect_attempts_max=120, reconnect_sleep_max=0.5)
        connection.set_listener("", self)
        connection.connect(wait=True)
        selector = "ELVISH_SCOPE = 'DEFAULT_SCOPE' AND MESSAGE_PREFIX = 'vrSpeak'"
        connection.subscribe("/topic/DEFAULT_SCOPE", id="1", headers={"selector": selector})

    def on_message(self, frame):
        self.frames.put(frame)


def start_broker(folder, port):
    homes = [f"-Dactivemq.home={ACTIVEMQ}", *(f"-Dactivemq.{name}={folder}" for name in ["base", "conf", "data"])]
    address = f"broker:(stomp://127.0.0.1:{port})?persistent=false&useJmx=false"
    return subprocess.Popen(["java", *homes, "-jar", f"{ACTIVEMQ}/bin/activemq.jar", "start", address], cwd=folder)


def test_activemq_delivers_text_before_and_after_a_restart(tmp_path):
    port = free_port(socket.SOCK_STREAM)
    run = start(tmp_path, f"lib:reflexive/audience --duration inf --set restless --smartbody 127.0.0.1:{port}")
    try:
        wait_for(run, "not connected")
        for _ in range(2):
            broker = start_broker(tmp_path, port)
            try:
                frame = Subscriber(port).frames.get(timeout=60)
            finally:
                broker.kill()
                broker.wait()
            # ActiveMQ gives a length only to what it holds as bytes.
            assert "content-length" not in frame.headers
            prefix, body = frame.body.split(" ")
            _, everyone, _, xml = unquote_plus(body).split(" ", 3)
            assert (prefix, everyone) == ("vrSpeak", "ALL")
            assert xml.startswith('<?xml version="1.0" ?><act><bml><') and xml.endswith("</bml></act>")
            time.sleep(1)
    finally:
        run.send_signal(signal.SIGINT)
    counts = wait_for(run, " passed, ")
    assert " 0 passed" not in counts and " 0 dropped" not in counts
    assert run.wait() == 130

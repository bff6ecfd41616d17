"""Steers a running hall by OSC, and prints what its listeners do.

pip install python-osc
reflexa run lib:audience/hall --osc-in 9000 --osc-out 127.0.0.1:9001 --every 0.5
python examples/steer.py
"""

import argparse
import threading
import time

from pythonosc.dispatcher import Dispatcher
from pythonosc.osc_server import BlockingOSCUDPServer
from pythonosc.udp_client import SimpleUDPClient


def show_action(address: str, *fields: str | float) -> None:
    _, _, _, member, _, action = address.split("/")
    print(member, action, dict(zip(fields[::2], fields[1::2], strict=True)))


def show_engagement(_address: str, engagement: float) -> None:
    print(f"ada's engagement is {engagement:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--send", type=int, default=9000, help="the port of --osc-in")
    parser.add_argument("--listen", type=int, default=9001, help="the port of --osc-out")
    parser.add_argument("--pause", type=float, default=5, help="seconds between two moves")
    options = parser.parse_args()

    dispatcher = Dispatcher()
    dispatcher.map("/reflexa/member/*/action/*", show_action)
    dispatcher.map("/reflexa/member/ada/signal/engagement", show_engagement)
    server = BlockingOSCUDPServer(("127.0.0.1", options.listen), dispatcher)
    threading.Thread(target=server.serve_forever, daemon=True).start()

    hall = SimpleUDPClient("127.0.0.1", options.send)
    hall.send_message("/reflexa/input/talk_quality", -1.0)
    hall.send_message("/reflexa/member/ada/set", ["texting", 0.5])
    hall.send_message("/reflexa/param/suggestibility", 2)
    time.sleep(options.pause)
    # A door slams.
    hall.send_message("/reflexa/input/source", [4.5, 0.5, 1.2])
    hall.send_message("/reflexa/input/amplitude", 2.5)
    time.sleep(0.1)
    hall.send_message("/reflexa/input/amplitude", 0)
    time.sleep(options.pause)
    server.shutdown()


if __name__ == "__main__":
    main()

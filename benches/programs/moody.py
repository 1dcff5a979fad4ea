"""Behaves as the letter in its input says, like moody.c."""

import os
import signal
import sys
import threading
import time

mood = sys.stdin.read(1)
if mood == "e":
    sys.exit(3)
elif mood == "s":
    os.kill(os.getpid(), signal.SIGSEGV)
elif mood == "i":
    time.sleep(100)
elif mood == "t":
    threading.Thread().start()
elif mood == "f":
    open("litter", "x").close()
elif mood == "d" and os.fork() == 0:
    os.setsid()
    time.sleep(100)
hoard = []
while mood in "olm":
    if mood == "o":
        print("endless" * 1000)
    elif mood == "m":
        hoard.append(b"x" * (1 << 16) + mood.encode())
print("wrong" if mood == "w" else "right")

# SPDX-License-Identifier: GPL-2.0-only
# outer;inner
import os


def inner(state):
    for _ in range(2000):
        state = (state * state + 3) & 0xFFFF
    return state


def outer(state):
    for _ in range(8000):
        state = inner(state)


outer(1)
print(os.getpid())

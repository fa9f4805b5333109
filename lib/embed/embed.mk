# SPDX-License-Identifier: GPL-2.0-only
# The C library's base64 is in libresolv. ASan wraps it, which hides the need from --as-needed.
LIBS += -Wl,--push-state,--no-as-needed -lresolv -Wl,--pop-state

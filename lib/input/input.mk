# SPDX-License-Identifier: GPL-2.0-only
# json/match.c refers to the readers of JSON weakly, so only these get them, and need yajl.
$(O)/perf-flame $(O)/unit-tests: LIBS += -u cpuprofile__read -u speedscope__read

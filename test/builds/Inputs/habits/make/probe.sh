#!/bin/sh
"$1" -E -x cu probe.cu >/dev/null 2>&1 && echo yes

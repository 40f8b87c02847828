#!/bin/sh
# An external program: it reads a point from a file, and prints a value and a constraint.
#
#     throng solve --command examples/simulator.sh --lower -2,-2 --upper 2 --evals 500 --workers 4
LC_ALL=C awk '{ printf "%.17g %.17g\n", $1 + $2, $1 * $1 + $2 * $2 - 2 }' "$1"

#!/usr/bin/env bash
# exits.sh CODE COMMAND...: the command must exit with CODE. Its errors go to standard output.
code=$1
shift
"$@" 2>&1 >/dev/null
test $? = "$code"

#!/usr/bin/env bash
# exits.sh CODE COMMAND...: the command must exit with CODE. Its errors go to standard output.
code=$1
shift
{ "$@" >/dev/null; } 2>&1
test $? = "$code"

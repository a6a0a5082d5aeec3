#!/bin/sh
# Calls 1 even if that is taken.
while read -r line; do
  case $line in
    *'"hide"'*) echo 0 ;;
    *'"call"'*) echo 1 ;;
  esac
done

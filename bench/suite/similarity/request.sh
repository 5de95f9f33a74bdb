#!/bin/sh
# The server's timed stage: has the resident server answer the query, and waits for that.
set -eu
case $1 in 0) cd io/toy ;; 1) cd io/small ;; *) cd io/medium ;; esac
read -r server <server/pid
kill -0 "$server" # A pipe would wait for ever for a server that has gone.
echo >server/requests
read -r _ <server/replies

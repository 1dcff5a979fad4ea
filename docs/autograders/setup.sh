#!/usr/bin/env bash
# Gradescope runs this once, to build the autograder's image.
set -euo pipefail

apt-get update
apt-get install --yes gcc g++ make
install /autograder/source/grader /usr/local/bin/grader

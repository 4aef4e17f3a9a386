#!/usr/bin/env bash
# Usage: fetch-foreign.sh ARCHITECTURE OUTPUT_DIRECTORY PACKAGE... [--with-dependencies PACKAGE...]
# Extracts Debian packages for ARCHITECTURE into OUTPUT_DIRECTORY. apt verifies their signatures,
# but uses private package lists, so this requires no root and adds no architecture to the system.
set -euo pipefail

architecture=$1
mkdir -p "$2"
output_directory=$(readlink -f "$2")
shift 2
work_directory=$(mktemp -d)
trap 'rm -rf "$work_directory"' EXIT
mkdir -p "$work_directory/lists/partial" "$work_directory/cache/archives/partial"
cd "$work_directory/cache/archives"

options=(-qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o Acquire::Languages=none -o "Dir::State::Lists=$work_directory/lists"
    -o Dir::State::status=/dev/null
    -o "Dir::Cache=$work_directory/cache" -o "APT::Sandbox::User=$(id -un)"
    -o Debug::NoLocking=true)
apt-get "${options[@]}" update || true # another apt source may lack this architecture

standalone_packages=()
while (($#)) && [[ $1 != --with-dependencies ]]; do
    standalone_packages+=("$1")
    shift
done
(($# == 0)) || apt-get "${options[@]}" install --download-only --no-install-recommends "${@:2}"
apt-get "${options[@]}" download "${standalone_packages[@]}"
for package in *.deb; do
    dpkg-deb --extract "$package" "$output_directory"
done

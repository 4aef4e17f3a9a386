#!/usr/bin/env bash
# Configures the booth to start at this user's login. Requires no root privileges.
# Usage: install.sh [PROGRAM]
set -euo pipefail

script_directory=$(dirname "$(readlink -f "$0")")
program=$(readlink -f "${1:-$script_directory/../../build/bin/oscilab}" || true)
config=${XDG_CONFIG_HOME:-$HOME/.config}
if [[ ! -x $program ]]; then
    echo "Executable \"${1:-build/bin/oscilab}\" was not found." \
        "Run ./run build, or pass PROGRAM." >&2
    exit 1
fi

mkdir -p "$config"/{systemd/user,autostart,oscilab}
unit=$(<"$script_directory/oscilab-booth.service")
printf '%s\n' "${unit/ExecStart=oscilab/ExecStart=\""${program//%/%%}"\"}" \
    >"$config/systemd/user/oscilab-booth.service"
cp "$script_directory/oscilab-booth.desktop" "$config/autostart/"
[[ -e $config/oscilab/booth.toml ]] || cp "$script_directory/booth.toml" "$config/oscilab/"
echo "The booth starts at the next login. Its settings are in $config/oscilab/booth.toml."
